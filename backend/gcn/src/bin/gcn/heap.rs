//! Spares a short process most of its page faults. A long one that uses the library has its heap mapped already.

/// A smaller input does not fill enough of a huge page to pay for clearing it.
const LEAST_INPUT_BYTES: u64 = 24 << 10;

/// Readies the heap for an input of this size. Only the first call that finds it large has an effect.
pub fn prepare_for(input_bytes: u64) {
    static ONCE: std::sync::Once = std::sync::Once::new();
    if input_bytes >= LEAST_INPUT_BYTES {
        ONCE.call_once(use_huge_pages);
    }
}

/// Has the next allocations come from huge pages, where the kernel gives those on request.
// Measured: this takes a tenth off the CPU time of `gcn compile` on OpenCL's and Triton's modules.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
#[allow(unsafe_code)]
fn use_huge_pages() {
    const PAGE: usize = 2 << 20;
    const ROOM: usize = 8 * PAGE;
    // SAFETY: the calls are given only a block that the first of them has allocated, and none reads or writes it.
    unsafe {
        // The block must be the top of the heap, which must not go back to the kernel when it is free.
        libc::mallopt(libc::M_MMAP_THRESHOLD, (ROOM + PAGE) as i32);
        libc::mallopt(libc::M_TRIM_THRESHOLD, 2 * ROOM as i32);
        let block = libc::malloc(ROOM);
        if !block.is_null() {
            let lead = block.align_offset(PAGE);
            libc::madvise(block.byte_add(lead), ROOM - PAGE, libc::MADV_HUGEPAGE);
            // What comes before the first huge page stays allocated, and so is never touched.
            std::hint::black_box(libc::realloc(block, lead + 1));
        }
        // Large tables grow without a copy if each has a mapping of its own.
        libc::mallopt(libc::M_MMAP_THRESHOLD, PAGE as i32);
    }
}

#[cfg(not(all(target_os = "linux", target_env = "gnu")))]
fn use_huge_pages() {}
