// Messages over a socket of packets, each with at most one open file. Both ends include this, as
// the layer links to nothing of the program's.
#pragma once

#include <errno.h>
#include <stdbool.h>
#include <stddef.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

enum { NO_FILE = -1 };

typedef union {
    struct cmsghdr header;
    char bytes[CMSG_SPACE(sizeof(int))];
} ChannelControl;

static inline bool channel_send(int socket, const void *message, size_t size, int file) {
    ChannelControl control = {.header = {.cmsg_len = CMSG_LEN(sizeof file),
                                         .cmsg_level = SOL_SOCKET,
                                         .cmsg_type = SCM_RIGHTS}};
    memcpy(CMSG_DATA(&control.header), &file, sizeof file);
    struct msghdr packet = {.msg_iov = &(struct iovec){(void *)message, size},
                            .msg_iovlen = 1,
                            .msg_control = file == NO_FILE ? NULL : &control,
                            .msg_controllen = file == NO_FILE ? 0 : sizeof control};
    return socket >= 0 &&
           TEMP_FAILURE_RETRY(sendmsg(socket, &packet, MSG_NOSIGNAL)) == (ssize_t)size;
}

// Returns the message's size, which is 0 once the other end has gone.
static inline size_t channel_receive(int socket, void *message, size_t room, int *file) {
    ChannelControl control = {0};
    struct msghdr packet = {.msg_iov = &(struct iovec){message, room},
                            .msg_iovlen = 1,
                            .msg_control = &control,
                            .msg_controllen = sizeof control};
    ssize_t size = socket < 0 ? 0 : TEMP_FAILURE_RETRY(recvmsg(socket, &packet, MSG_CMSG_CLOEXEC));
    *file = NO_FILE;
    if (size > 0 && packet.msg_controllen && control.header.cmsg_type == SCM_RIGHTS)
        memcpy(file, CMSG_DATA(&control.header), sizeof *file);
    return size > 0 ? (size_t)size : 0;
}

static inline void channel_close_file(int file) {
    if (file >= 0)
        close(file);
}

// A file in memory with these bytes, or NO_FILE.
static inline int channel_file_of(const void *bytes, size_t size) {
    int file = memfd_create("kanalyze", MFD_CLOEXEC);
    if (file == NO_FILE || write(file, bytes, size) == (ssize_t)size)
        return file;
    close(file);
    return NO_FILE;
}

static inline size_t channel_file_size(int file) {
    struct stat status;
    return file >= 0 && fstat(file, &status) == 0 ? (size_t)status.st_size : 0;
}
