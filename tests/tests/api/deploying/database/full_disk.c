// Preloaded into PostgreSQL. While the file that FULL_DISK names exists, no file can grow. Writing
// over what a file has already still works, as it does on a full disk.
#define _GNU_SOURCE
#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <unistd.h>

ssize_t pwritev(int fd, const struct iovec *parts, int count, off_t offset) {
    struct stat file;
    off_t end = offset;
    for (int i = 0; i < count; i++) end += parts[i].iov_len;
    if (access(getenv("FULL_DISK"), F_OK) == 0 && fstat(fd, &file) == 0 && end > file.st_size) {
        errno = ENOSPC;
        return -1;
    }
    return syscall(SYS_pwritev, fd, parts, count, offset, 0);
}

ssize_t pwrite(int fd, const void *bytes, size_t length, off_t offset) {
    return pwritev(fd, &(struct iovec){(void *)bytes, length}, 1, offset);
}
