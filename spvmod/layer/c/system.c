/* All calls to the operating system. */

#define _GNU_SOURCE
#include "layer.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/un.h>
#include <time.h>
#include <unistd.h>

/* As atexit, with an argument. __cxa_finalize runs an owner's handlers early. Every Linux libc has both. */
int __cxa_atexit(void (*handler)(void *), void *argument, void *owner);
void __cxa_finalize(void *owner);
int backtrace(void **addresses, int most) __attribute__((weak)); /* musl has none */

struct Lock {
    pthread_rwlock_t inner;
};

Lock *new_lock(void) {
    Lock *made = malloc(sizeof *made);
    if (!made || pthread_rwlock_init(&made->inner, NULL)) give_up("memory");
    return made;
}

void lock(Lock *held) { pthread_rwlock_wrlock(&held->inner); }
void lock_to_read(Lock *held) { pthread_rwlock_rdlock(&held->inner); }
void unlock(Lock *held) { pthread_rwlock_unlock(&held->inner); }

Lock *global_lock(void) {
    static Lock global = {PTHREAD_RWLOCK_INITIALIZER};
    return &global;
}

int connect_to_python(void) {
    struct sockaddr_un python = {.sun_family = AF_UNIX};
    const char *path = getenv("SPVMOD_LAYER_SOCKET");
    snprintf(python.sun_path, sizeof python.sun_path, "%s", path ? path : "/");
    int connection = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0), failed;
    do failed = connect(connection, (struct sockaddr *)&python, sizeof python);
    while (failed && errno == EINTR);
    if (!failed) return connection;
    close_file(connection);
    /* Python looks for this file, so that a process which it never heard of does not pass for clean. */
    const char *unheard = getenv("SPVMOD_LAYER_UNHEARD");
    if (unheard) close_file(open(unheard, O_WRONLY | O_CREAT | O_CLOEXEC, 0600));
    return -1;
}

bool send_all(int connection, const void *data, size_t size) {
    for (size_t done = 0; done < size;) {
        ssize_t sent = send(connection, (const char *)data + done, size - done, MSG_NOSIGNAL);
        if (sent > 0) done += sent;
        else if (errno != EINTR) return false;
    }
    return true;
}

bool receive_all(int connection, void *data, size_t size) {
    for (size_t done = 0; done < size;) {
        ssize_t received = recv(connection, (char *)data + done, size - done, 0);
        if (received > 0) done += received;
        else if (!received || errno != EINTR) return false;
    }
    return true;
}

void close_file(int file) {
    if (file >= 0) close(file);
}

size_t largest_file(void) {
    struct rlimit limit;
    return getrlimit(RLIMIT_FSIZE, &limit) ? 0 : limit.rlim_cur;
}

/* On a software driver, the device address is this mapping's. Checked code has it built in, so the driver's disk cache
 * only helps if it is the same in every run. The kernel picks another place if the one asked for is taken. */
void *map_shared(size_t size, int *file) {
    static _Atomic uintptr_t mappings;
    if (largest_file() < size) return NULL; /* SIGXFSZ would end the program */
    *file = syscall(SYS_memfd_create, "spvmod-records", 1 /* MFD_CLOEXEC, which an old libc does not define */);
    void *place = (void *)((0x2000 + mappings++ % 0x800 * 2) << 32);
    void *memory =
        ftruncate(*file, size) ? MAP_FAILED : mmap(place, size, PROT_READ | PROT_WRITE, MAP_SHARED, *file, 0);
    if (memory != MAP_FAILED) return memory;
    close_file(*file);
    return NULL;
}

void unmap_shared(void *memory, size_t size, int file) {
    munmap(memory, size);
    close_file(file);
}

/* Copies as much as can be read. The bytes go through a pipe, a page at a time, because the kernel refuses an
 * unreadable page where memcpy would crash. `size` is less than a page. */
void copy_readable(void *copy, const void *source, size_t size) {
    const size_t page = 4096, left_in_page = page - (uintptr_t)source % page;
    const size_t first = size < left_in_page ? size : left_in_page;
    int ends[2];
    if (pipe2(ends, O_CLOEXEC)) give_up("file descriptors");
    syscall(SYS_write, ends[1], source, first);
    syscall(SYS_write, ends[1], (const char *)source + first, size - first);
    close(ends[1]);
    if (read(ends[0], copy, size) <= 0) give_up("memory");
    close(ends[0]);
}

/* The first address tells Python which library is the layer. A sanitizer would put one of its own there. */
size_t call_stack(void **addresses, size_t most) {
    size_t count = backtrace ? backtrace(addresses, most) : 0;
    addresses[0] = (char *)call_stack + 1;
    return count;
}

void pause_briefly(void) { usleep(1000); }

struct Ticker {
    void (*tick)(void *), (*last)(void *), *argument;
    pthread_t thread;
    pid_t process;
    pthread_mutex_t mutex;
    pthread_cond_t stopped;
    bool is_stopped;
};

static void *keep_ticking(void *argument) {
    Ticker *ticker = argument;
    pthread_mutex_lock(&ticker->mutex);
    while (!ticker->is_stopped) {
        struct timespec until;
        clock_gettime(CLOCK_REALTIME, &until);
        until.tv_sec += (until.tv_nsec += 20 * 1000 * 1000) / 1000000000;
        until.tv_nsec %= 1000000000;
        pthread_cond_timedwait(&ticker->stopped, &ticker->mutex, &until);
        ticker->tick(ticker->argument);
    }
    pthread_mutex_unlock(&ticker->mutex);
    return NULL;
}

static void finish_ticking(void *argument) {
    Ticker *ticker = argument;
    if (ticker->process != getpid()) return; /* A forked child has no such thread. */
    pthread_mutex_lock(&ticker->mutex);
    ticker->is_stopped = true;
    pthread_cond_signal(&ticker->stopped);
    pthread_mutex_unlock(&ticker->mutex);
    pthread_join(ticker->thread, NULL);
    ticker->last(ticker->argument);
}

Ticker *start_ticker(void (*tick)(void *), void (*last)(void *), void *argument) {
    Ticker *ticker = malloc(sizeof *ticker);
    if (!ticker) give_up("memory");
    *ticker = (Ticker){tick, last, argument, 0, getpid(), PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER, false};
    sigset_t all, before; /* The thread takes none of the program's signals. */
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    if (pthread_create(&ticker->thread, NULL, keep_ticking, ticker)) give_up("threads");
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    __cxa_atexit(finish_ticking, ticker, ticker); /* Many programs never destroy their device. */
    return ticker;
}

void stop_ticker(Ticker *ticker) {
    __cxa_finalize(ticker);
    free(ticker);
}

void warn(const char *text) { fprintf(stderr, "spvmod: warning: %s\n", text); }

void give_up(const char *what_ran_out) {
    fprintf(stderr, "spvmod: the layer has run out of %s\n", what_ran_out);
    abort();
}

/* Exit handlers would call Vulkan while this thread is inside it. */
void end_program(void) {
    fflush(stdout);
    _exit(1);
}
