//! Under `RLIMIT_DATA`, has mimalloc unmap what it frees.
//!
//! That limit counts every writable mapping, used or not. By itself mimalloc maps a gigabyte at a
//! time and keeps it for good, so what one large document once took would be lost to huge blocks.

use std::{
    ffi::{c_int, c_void},
    ptr::null_mut,
};

use libc::{
    MAP_ANONYMOUS, MAP_FAILED, MAP_NORESERVE, MAP_PRIVATE, PROT_NONE, PROT_READ, PROT_WRITE,
};

/// The release whose signatures are below, without its patch number.
const VERSION: c_int = 303;
/// Keeps the number of mappings well below the 65,530 that Linux allows by default.
const MOST_HOLES: usize = 16_384;

type Commit = unsafe extern "C" fn(bool, *mut c_void, usize, *mut bool, *mut c_void) -> bool;

unsafe extern "C" {
    fn mi_version() -> c_int;
    fn mi_process_init();
    fn mi_manage_memory(
        start: *mut c_void,
        size: usize,
        is_committed: bool,
        is_pinned: bool,
        is_zero: bool,
        numa_node: c_int,
        exclusive: bool,
        commit: Commit,
        commit_argument: *mut c_void,
        arena_id: *mut c_void,
    ) -> bool;
}

/// It must run before the first allocation, which the runtime makes before `main`.
#[used]
#[unsafe(link_section = ".init_array")]
static INSTALL: extern "C" fn() = install;

/// Gives mimalloc address space that it cannot outgrow. On any failure it goes on as usual.
extern "C" fn install() {
    let mut limit = libc::rlimit { rlim_cur: 0, rlim_max: 0 };
    // SAFETY: `limit` outlives the call, and the mapping is new and never unmapped.
    unsafe {
        let is_known = libc::getrlimit(libc::RLIMIT_DATA, &mut limit) == 0;
        let size = usize::try_from(limit.rlim_cur).ok().and_then(|limit| limit.checked_mul(2));
        let Some(size) = size.filter(|_| is_known && mi_version() / 100 == VERSION) else { return };
        let flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE;
        let start = libc::mmap(null_mut(), size, PROT_NONE, flags, -1, 0);
        if start != MAP_FAILED {
            let least = std::ptr::without_provenance_mut(size / 2 / MOST_HOLES);
            mi_process_init();
            mi_manage_memory(start, size, false, false, true, -1, false, commit, least, null_mut());
        }
    }
}

/// Makes a range writable and returns whether it could, or frees one and returns whether it must
/// be made writable again. A range of less than `least` bytes stays writable.
unsafe extern "C" fn commit(
    is_wanted: bool,
    start: *mut c_void,
    size: usize,
    _is_zero: *mut bool,
    least: *mut c_void,
) -> bool {
    // SAFETY: mimalloc passes whole pages of the arena, and frees only those that hold no block.
    unsafe {
        if is_wanted {
            return libc::mprotect(start, size, PROT_READ | PROT_WRITE) == 0;
        }
        libc::madvise(start, size, libc::MADV_DONTNEED);
        let is_unmapped = size >= least.addr();
        if is_unmapped {
            libc::mprotect(start, size, PROT_NONE);
        }
        is_unmapped
    }
}
