; Uses both patterns of patterns.td.

declare i32 @my.sad(i32, i32, i32)

define i32 @distance(i32 %a, i32 %b, i32 %bias) {
  %scaled = mul i32 %bias, 1025
  %sum = call i32 @my.sad(i32 %a, i32 %b, i32 %scaled)
  ret i32 %sum
}
