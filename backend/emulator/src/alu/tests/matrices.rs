//! Matrix instructions, against the layouts as the ISA manuals give them.

use gcn_isa::eval::{F16, Float, Scalar};

use super::Bench;

/// The item and the lane of an element, from its index along K (or its row, for D) and its other index.
type Place = fn(usize, usize) -> (usize, usize);

fn a(row: usize, k: usize) -> f64 {
    ((row * 7 + k * 3) % 11) as f64 - 5.0
}

fn b(k: usize, column: usize) -> f64 {
    ((k * 5 + column * 2) % 13) as f64 - 6.0
}

impl Bench {
    fn put_half(&mut self, first: usize, (item, lane): (usize, usize), value: f64) {
        self.wave.vectors[first + item / 2][lane] |= (F16::nearest(value).bits() as u32) << (item % 2 * 16);
    }

    /// Fills v32 on with A and v48 on with B, in half precision, in each of these copies.
    fn put_factors(&mut self, size: usize, depth: usize, place: Place, copies: usize) {
        for (k, other, copy) in (0..depth * size * copies).map(|n| (n % depth, n / depth % size, n / depth / size)) {
            let (item, lane) = place(k, other);
            self.put_half(32, (item, lane + 16 * copy), a(other, k));
            self.put_half(48, (item, lane + 16 * copy), b(k, other));
        }
    }

    /// Checks the single-precision matrix from v0 on.
    fn expect(&self, size: usize, place: Place, element: impl Fn(usize, usize) -> f64) {
        for (row, column) in (0..size * size).map(|n| (n / size, n % size)) {
            let (item, lane) = place(row, column);
            assert_eq!(f32::from_bits(self.wave.vectors[item][lane]).wide(), element(row, column), "[{row}][{column}]");
        }
    }
}

fn check_dense(cpu: &str, text: &str, [size, depth, copies]: [usize; 3], factor: Place, sum: Place) {
    let mut bench = Bench::new(cpu);
    bench.put_factors(size, depth, factor, copies);
    bench.run(text).expect(size, sum, |row, column| 1.0 + (0..depth).map(|k| a(row, k) * b(k, column)).sum::<f64>());
}

const MFMA_16: Place = |row, column| (row % 4, row / 4 * 16 + column);

#[test]
fn mfma_ignores_exec() {
    let text = "exec = 0x0; v_mfma_f32_16x16x16_f16 v[0:3], v[32:33], v[48:49], 1.0";
    check_dense("gfx942", text, [16, 16, 1], MFMA_16, MFMA_16);
    let text = "v_mfma_f32_32x32x16_f16 v[0:15], v[32:35], v[48:51], 1.0";
    let sum: Place = |row, column| (row % 4 + row / 8 * 4, row / 4 % 2 * 32 + column);
    check_dense("gfx950", text, [32, 16, 1], |k, other| (k % 8, k / 8 * 32 + other), sum);
}

#[test]
fn wmma_of_gfx11_reads_copies() {
    let text = |last| format!("v_wmma_f32_16x16x16_f16 v[0:{last}], v[32:39], v[48:55], 1.0");
    let factor: Place = |k, other| (k, other);
    check_dense("gfx1100", &text(7), [16, 16, 2], factor, |row, column| (row / 2, row % 2 * 16 + column));
    check_dense("gfx1100-w64", &text(3), [16, 16, 4], factor, |row, column| (row / 4, row % 4 * 16 + column));
}

#[test]
fn wmma_of_gfx12_has_each_element_once() {
    let text = "v_wmma_f32_16x16x16_f16 v[0:7], v[32:35], v[48:51], 1.0";
    let factor: Place = |k, other| (k % 4 + k / 8 * 4, k / 4 % 2 * 16 + other);
    check_dense("gfx1201", text, [16, 16, 1], factor, |row, column| (row % 8, row / 8 * 16 + column));
    let text = "v_wmma_f32_16x16x16_f16 v[0:3], v[32:33], v[48:49], 1.0";
    let sum: Place = |row, column| (row % 4, row / 4 % 2 * 32 + row / 8 * 16 + column);
    check_dense("gfx1201-w64", text, [16, 16, 1], MFMA_16, sum);
}

#[test]
fn a_sparse_a_picks_rows_of_b() {
    let mut bench = Bench::new("gfx942");
    for (k, other) in (0..32 * 16).map(|n| (n / 16, n % 16)) {
        bench.put_half(48, (k % 8, k / 8 * 16 + other), b(k, other));
        if k < 16 {
            bench.put_half(32, MFMA_16(k, other), a(other, k));
        }
    }
    // The second set of places: 1 and 3, and then 0 and 2.
    bench.run("v60 = 0x8d00; v_smfmac_f32_16x16x32_f16 v[0:3], v[32:33], v[48:51], v60 abid:1");
    let depth = |k: usize| k / 2 * 4 + [1, 3, 0, 2][k % 4];
    bench.expect(16, MFMA_16, |row, column| (0..16).map(|k| a(row, k) * b(depth(k), column)).sum());
}

#[test]
fn blocks_are_broadcast() {
    let product = |controls| {
        let text = format!("v_cvt_f32_u32 v8, v255; v_mfma_f32_4x4x1_16b_f32 v[0:3], v8, v8, 0 {controls}");
        f32::from_bits(Bench::new("gfx942").run(&text).get("v1", 6) as u32)
    };
    assert_eq!(["", "cbsz:1 abid:1", "blgp:3"].map(product), [5.0 * 6.0, 37.0 * 6.0, 5.0 * 22.0]);
}

#[test]
fn modifiers_choose_signs_formats_and_halves() {
    let ones = "v[32:33] = 0xffffffff_ffffffff";
    super::check(
        "gfx1201",
        &[
            &format!("{ones}; v_wmma_i32_16x16x16_iu8 v[0:7], v[32:33], v[32:33], 0 neg_lo:[1,0,0] => v0 0xfffff010"),
            &format!(
                "{ones}; v0 = 0x7fffffff; \
                 v_wmma_i32_16x16x16_iu8 v[0:7], v[32:33], v[32:33], v[0:7] clamp => v0 0x7fffffff"
            ),
        ],
    );
    super::check(
        "gfx1100",
        &["v0 = 0x3c001111; v32 = 0x4000; \
             v_wmma_f16_16x16x16_f16 v[0:7], v[32:39], v[32:39], v[0:7] op_sel:[0,0,1] => v0 0x45001111"],
    );
    super::check(
        "gfx950",
        &[
            "v33 = 0x40000000; v_mfma_f64_4x4x4_4b_f64 v[0:1], v[32:33], v[32:33], 1.0 neg:[1,0,0] => v1 0xc02e0000",
            "v32 = 0x2; v48 = 0x8; \
             v_mfma_f32_16x16x128_f8f6f4 v[0:3], v[32:35], v[48:53], 0 cbsz:4 blgp:2 => v0 0x40800000",
        ],
    );
}

#[test]
fn only_gfx90a_drops_denormal_factors() {
    let factors = "v32 = 0x1; v48 = 0x3c00";
    for text in ["v_mfma_f32_4x4x4f16 v[0:3], v[32:33], v[48:49], 0", "v_dot2_f32_f16 v0, v32, v48, 0"] {
        super::check("gfx90a", &[&format!("{factors}; {text} => v0 0x0")]);
        super::check("gfx942", &[&format!("{factors}; {text} => v0 0x33800000")]);
    }
}

#[test]
fn a_scaled_product_takes_one_byte_of_each_scale() {
    let text = "v_mfma_scale_f32_16x16x128_f8f6f4 v[0:3], v[32:35], v[48:51], 0, v60, v61";
    let setup = "v32 = 0x2; v48 = 0x2; v60 = 0x8000; v61 = 0x810000";
    super::check(
        "gfx950",
        &[&format!("{setup}; {text} op_sel:[1,0,0] op_sel_hi:[0,1,0] cbsz:4 blgp:4 => v0 0x42000000")],
    );
}
