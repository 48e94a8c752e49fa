//! Spares a short process most of its page faults. A long one that uses the library has its heap mapped already.

/// Readies the heap for the first input, which has this size.
pub fn prepare_for(#[allow(unused)] input_bytes: u64) {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    {
        static ONCE: std::sync::Once = std::sync::Once::new();
        ONCE.call_once(|| glibc::prepare(input_bytes));
    }
}

// Measured: this takes a fifth off the CPU time of `gcn compile` on a function of 200,000 instructions.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
#[allow(unsafe_code)]
mod glibc {
    use std::alloc::{GlobalAlloc, Layout, System};
    use std::cell::Cell;
    use std::sync::atomic::{AtomicBool, Ordering};

    const PAGE: usize = 4 << 10;
    const HUGE_PAGE: usize = 2 << 20;
    /// How much of each thread's heap is in huge pages. The first thread has more for a long input.
    const ROOM: usize = 7 * HUGE_PAGE;
    const ROOM_FOR_EACH_BYTE: u64 = 12;
    const MOST_ROOM: u64 = 512 << 20;
    /// A smaller input does not fill enough of a huge page to pay for clearing it. It gets small pages, all at once.
    const LEAST_FOR_HUGE_PAGES: u64 = 48 << 10;
    /// A thread that asks for a block of this size has work enough for a huge page.
    const SIZEABLE: usize = 16 << 10;
    /// A table of this size gets huge pages of its own.
    const LARGE: usize = 4 * HUGE_PAGE;

    static IS_INPUT_LARGE: AtomicBool = AtomicBool::new(false);
    thread_local!(static HAS_ROOM: Cell<bool> = const { Cell::new(false) });

    pub fn prepare(input_bytes: u64) {
        if input_bytes < LEAST_FOR_HUGE_PAGES {
            advise_ahead(12 * PAGE + 7 * input_bytes as usize, PAGE, libc::MADV_POPULATE_WRITE);
        } else {
            IS_INPUT_LARGE.store(true, Ordering::Relaxed);
            let room = input_bytes.saturating_mul(ROOM_FOR_EACH_BYTE).min(MOST_ROOM) as usize;
            if room > ROOM {
                advise_ahead(room, HUGE_PAGE, libc::MADV_HUGEPAGE);
                HAS_ROOM.set(true);
            }
        }
    }

    /// Tells the kernel about the next `bytes` of this thread's heap.
    fn advise_ahead(bytes: usize, alignment: usize, advice: i32) {
        // SAFETY: the calls are given only a block that one of them has allocated, and none changes what it holds. A
        // kernel that does not know the advice refuses it.
        unsafe {
            // The block must be the top of the heap, which must not go back to the kernel when it is free.
            libc::mallopt(libc::M_MMAP_MAX, 0);
            libc::mallopt(libc::M_TRIM_THRESHOLD, 2 * MOST_ROOM as i32);
            let block = libc::malloc(bytes + alignment);
            if !block.is_null() {
                let lead = block.align_offset(alignment);
                libc::madvise(block.byte_add(lead), bytes, advice);
                // What comes before the first such page stays allocated, and so is never touched.
                std::hint::black_box(libc::realloc(block, lead + 1));
            }
            // A table with a mapping of its own grows without a copy, and leaves no hole.
            libc::mallopt(libc::M_MMAP_MAX, i32::MAX);
            libc::mallopt(libc::M_MMAP_THRESHOLD, LARGE as i32);
        }
    }

    /// The system's allocator, with huge pages where they pay.
    struct Allocator;

    #[global_allocator]
    static ALLOCATOR: Allocator = Allocator;

    #[inline(always)]
    fn advised(bytes: usize, allocate: impl FnOnce() -> *mut u8) -> *mut u8 {
        if bytes < SIZEABLE { allocate() } else { advised_if_worthwhile(bytes, allocate) }
    }

    #[cold]
    fn advised_if_worthwhile(bytes: usize, allocate: impl FnOnce() -> *mut u8) -> *mut u8 {
        if IS_INPUT_LARGE.load(Ordering::Relaxed) && !HAS_ROOM.replace(true) {
            advise_ahead(ROOM, HUGE_PAGE, libc::MADV_HUGEPAGE);
        }
        let block = allocate();
        if bytes >= LARGE && !block.is_null() {
            let lead = block.addr() % PAGE;
            // SAFETY: the pages are mapped, and the advice changes nothing that they hold.
            unsafe { libc::madvise(block.wrapping_sub(lead).cast(), lead + bytes, libc::MADV_HUGEPAGE) };
        }
        block
    }

    // SAFETY: each method passes its caller's promises on to `System`, and returns what that does.
    unsafe impl GlobalAlloc for Allocator {
        #[inline(never)]
        unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
            advised(layout.size(), || unsafe { System.alloc(layout) })
        }

        #[inline(never)]
        unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
            advised(layout.size(), || unsafe { System.alloc_zeroed(layout) })
        }

        #[inline(never)]
        unsafe fn realloc(&self, block: *mut u8, layout: Layout, bytes: usize) -> *mut u8 {
            advised(bytes, || unsafe { System.realloc(block, layout, bytes) })
        }

        unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
            unsafe { System.dealloc(block, layout) }
        }
    }
}
