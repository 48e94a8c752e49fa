//! Spares a short process most of its page faults. A long one that uses the library has its heap mapped already.

/// Readies the heap for the first input, which has this size.
pub fn prepare_for(input_bytes: u64) {
    static ONCE: std::sync::Once = std::sync::Once::new();
    ONCE.call_once(|| prepare(input_bytes));
}

// Measured: this takes a tenth off the CPU time of `gcn compile` on OpenCL's and Triton's modules.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
#[allow(unsafe_code)]
fn prepare(input_bytes: u64) {
    const HUGE_PAGE: usize = 2 << 20;
    const ROOM: usize = 8 * HUGE_PAGE;
    /// A smaller input does not fill enough of a huge page to pay for clearing it. It gets small pages, all at once.
    const LEAST_FOR_HUGE_PAGES: u64 = 32 << 10;
    let (bytes, alignment, advice) = match input_bytes {
        ..LEAST_FOR_HUGE_PAGES => ((48 << 10) + 7 * input_bytes as usize, 4 << 10, libc::MADV_POPULATE_WRITE),
        _ => (ROOM, HUGE_PAGE, libc::MADV_HUGEPAGE),
    };
    // SAFETY: the calls are given only a block that one of them has allocated, and none changes what it holds. A
    // kernel that does not know the advice refuses it.
    unsafe {
        // The block must be the top of the heap, which must not go back to the kernel when it is free.
        libc::mallopt(libc::M_MMAP_THRESHOLD, (ROOM + 2 * HUGE_PAGE) as i32);
        libc::mallopt(libc::M_TRIM_THRESHOLD, 2 * ROOM as i32);
        let block = libc::malloc(bytes + alignment);
        if !block.is_null() {
            let lead = block.align_offset(alignment);
            libc::madvise(block.byte_add(lead), bytes, advice);
            // What comes before the first such page stays allocated, and so is never touched.
            std::hint::black_box(libc::realloc(block, lead + 1));
        }
        // A large table grows without a copy if it has a mapping of its own.
        libc::mallopt(libc::M_MMAP_THRESHOLD, HUGE_PAGE as i32);
    }
}

#[cfg(not(all(target_os = "linux", target_env = "gnu")))]
fn prepare(_: u64) {}
