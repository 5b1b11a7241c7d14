//! mimalloc for all but the largest blocks, which go back to the system as soon as they are freed.
//!
//! The system's allocator took a third of the time of an append. But mimalloc copies a block to
//! grow it and holds on to what is freed, so a large document would take several times its size.

#![allow(unsafe_code)]

#[cfg(target_os = "linux")]
mod arena;

use std::{
    alloc::{GlobalAlloc, Layout, System},
    ptr,
};

use mimalloc::MiMalloc;

/// From this size on, glibc gives each block a mapping of its own, and resizes that without a copy.
const HUGE: usize = 32 << 20;

unsafe extern "C" {
    safe fn mi_collect(force: bool);
}

/// Comes before a huge block is made or grown. mimalloc would otherwise keep what it has freed for
/// another second, and the two together may be more than the process can have.
#[cold]
fn system() -> System {
    mi_collect(true);
    System
}

pub struct Allocator;

// SAFETY: a block's size says which allocator has it, and callers must give that size back. A block
// that grows or shrinks across `HUGE` moves to the other allocator.
unsafe impl GlobalAlloc for Allocator {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        unsafe {
            if layout.size() < HUGE { MiMalloc.alloc(layout) } else { system().alloc(layout) }
        }
    }

    #[inline]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        match layout.size() < HUGE {
            true => unsafe { MiMalloc.alloc_zeroed(layout) },
            false => unsafe { system().alloc_zeroed(layout) },
        }
    }

    #[inline]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        match layout.size() < HUGE {
            true => unsafe { MiMalloc.dealloc(block, layout) },
            false => unsafe { System.dealloc(block, layout) },
        }
    }

    #[inline]
    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        match (layout.size() < HUGE, size < HUGE) {
            (true, true) => unsafe { MiMalloc.realloc(block, layout, size) },
            (false, false) => unsafe { system().realloc(block, layout, size) },
            _ => unsafe {
                let moved = self.alloc(Layout::from_size_align_unchecked(size, layout.align()));
                if !moved.is_null() {
                    ptr::copy_nonoverlapping(block, moved, layout.size().min(size));
                    self.dealloc(block, layout);
                }
                moved
            },
        }
    }
}
