// Nothing is put in the file system, so nothing can be left there. The layer is built into this
// program, and is loaded from a file in memory. The socket has an abstract name, and takes only the
// user's own processes.
#include "driver/profile/session.h"

#include "driver/profile/progress.h"
#include "layer/channel.h"
#include "support/embedded.h"

#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <sys/signalfd.h>
#include <sys/un.h>
#include <sys/wait.h>

extern const EmbeddedFile opencl_layer[];

enum { POLL_MILLISECONDS = 200, STATUS_OF_SIGNAL = 128 };
enum { GATHERING_MICROSECONDS = 1000 };
enum { POLLED_INTERRUPTS, POLLED_CHILDREN, POLLED_LISTENER, POLLED_FIRST_CLIENT };

typedef struct {
    Arena *arena;
    Diagnostics *diagnostics;
    ARRAY(struct pollfd) polled;
    pid_t program; // 0 once it has ended
    int interruptions;
    int notes; // since the last question or pause
    SessionEnd end;
} Session;

// Returns the socket, and its name in `name`.
static int listen_for_layer(Arena *arena, const char **name) {
    int listener = socket(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0);
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    socklen_t length = sizeof address;
    // With no name given, the system chooses one.
    if (listener < 0 || bind(listener, (struct sockaddr *)&address, sizeof(sa_family_t)) != 0 ||
        getsockname(listener, (struct sockaddr *)&address, &length) != 0 ||
        listen(listener, SOMAXCONN) != 0) {
        channel_close_file(listener);
        return NO_FILE;
    }
    *name = arena_strdup(arena, address.sun_path + 1);
    return listener;
}

// Returns 0, or the error's number.
static int start_program(Session *session, StringList words, const sigset_t *signals, int layer,
                         const char *socket_name) {
    const char *others = getenv("OPENCL_LAYERS");
    setenv("OPENCL_LAYERS",
           arena_printf(session->arena, "/proc/%d/fd/%d%s%s", (int)getpid(), layer,
                        others && *others ? ":" : "", others ? others : ""),
           true);
    setenv(LAYER_SOCKET_VARIABLE, socket_name, true);
    char **arguments = ARENA_ARRAY(session->arena, char *, words.count + 1);
    memcpy((void *)arguments, (const void *)words.items, words.count * sizeof *arguments);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, signals);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
    int error = posix_spawnp(&session->program, *arguments, NULL, &attributes, arguments, environ);
    posix_spawnattr_destroy(&attributes);
    return error;
}

static void watch(Session *session, int descriptor) {
    ARRAY_PUSH(session->arena, &session->polled, (struct pollfd){descriptor, POLLIN, 0});
}

static void accept_client(Session *session) {
    int client = accept4(session->polled.items[POLLED_LISTENER].fd, NULL, NULL, SOCK_CLOEXEC);
    struct ucred peer;
    if (client >= 0 &&
        getsockopt(client, SOL_SOCKET, SO_PEERCRED, &peer, &(socklen_t){sizeof peer}) == 0 &&
        peer.uid == geteuid())
        watch(session, client);
    else
        channel_close_file(client);
}

// Returns false once the client has gone.
static bool serve_message(Session *session, int client) {
    RunRecorder *recorder = session->end.recorder;
    union {
        LayerQuestion question;
        LayerNote note;
    } message;
    int file;
    size_t size = channel_receive(client, &message, sizeof message, &file);
    session->notes = size == sizeof message.note ? session->notes + 1 : 0;
    if (size == sizeof message.note) {
        recorder_note(recorder, &message.note);
    } else if (size == sizeof message.question) {
        message.question.kernel[MAX_KERNEL_NAME - 1] = '\0';
        const char *text = NULL;
        LayerAnswer answer = recorder_answer(recorder, &message.question, file, &text);
        int reply = text ? channel_file_of(text, strlen(text)) : NO_FILE;
        channel_send(client, &answer, sizeof answer, reply);
        channel_close_file(reply);
    }
    channel_close_file(file);
    return size > 0;
}

// A terminal sends its signals to the program as well. One that comes again ends it by force.
static void take_interrupt(Session *session) {
    struct signalfd_siginfo signal;
    if (read(session->polled.items[POLLED_INTERRUPTS].fd, &signal, sizeof signal) != sizeof signal)
        return;
    if (session->program && (session->interruptions || signal.ssi_code != SI_KERNEL))
        kill(session->program, session->interruptions ? SIGKILL : (int)signal.ssi_signo);
    session->interruptions++;
    session->end.was_interrupted = true;
}

static void reap_program(Session *session) {
    struct signalfd_siginfo signal;
    int status;
    if (read(session->polled.items[POLLED_CHILDREN].fd, &signal, sizeof signal) != sizeof signal ||
        !session->program || waitpid(session->program, &status, WNOHANG) <= 0)
        return;
    session->program = 0;
    session->end.status =
        WIFSIGNALED(status) ? STATUS_OF_SIGNAL + WTERMSIG(status) : WEXITSTATUS(status);
    if (status)
        diagnose(session->diagnostics, DIAGNOSTIC_WARNING, (Location){0},
                 "the program ended %s; the report covers what it did until then",
                 WIFSIGNALED(status)
                     ? arena_printf(session->arena, "by a signal (%s)", strsignal(WTERMSIG(status)))
                     : arena_printf(session->arena, "with status %d", session->end.status));
}

// Being woken for each note would cost the program more than a short launch does, so they are left
// to gather for a moment.
static int wait_for_events(Session *session, int milliseconds) {
    int ready = session->notes ? poll(session->polled.items, session->polled.count, 0) : 0;
    if (ready)
        return ready;
    if (session->notes)
        usleep(GATHERING_MICROSECONDS);
    session->notes = 0;
    return poll(session->polled.items, session->polled.count, milliseconds);
}

// The program's children are waited for while they use OpenCL, unless the user has had enough.
static void serve(Session *session, const Recording *recording) {
    ProgressLine progress = {0};
    for (;;) {
        bool may_come = session->program ||
                        (session->polled.count > POLLED_FIRST_CLIENT && !session->interruptions);
        int ready = wait_for_events(session, may_come ? POLL_MILLISECONDS : 0);
        if (!may_come && (ready == 0 || session->interruptions > 1))
            break;
        for (int i = session->polled.count - 1; i >= POLLED_FIRST_CLIENT && ready > 0; i--) {
            struct pollfd *client = &session->polled.items[i];
            if (client->revents && !serve_message(session, client->fd)) {
                close(client->fd);
                *client = session->polled.items[--session->polled.count];
            }
        }
        if (session->polled.items[POLLED_INTERRUPTS].revents)
            take_interrupt(session);
        if (session->polled.items[POLLED_CHILDREN].revents)
            reap_program(session);
        if (session->polled.items[POLLED_LISTENER].revents)
            accept_client(session);
        progress_show(&progress, recording);
    }
    progress_clear(&progress);
}

static int signal_descriptor(const int *signals, int count) {
    sigset_t set;
    sigemptyset(&set);
    for (int i = 0; i < count; i++)
        sigaddset(&set, signals[i]);
    sigprocmask(SIG_BLOCK, &set, NULL);
    return signalfd(-1, &set, SFD_CLOEXEC | SFD_NONBLOCK);
}

// The signals stay blocked afterwards, so that a late one doesn't cost the report.
SessionEnd session_run(Arena *arena, const Options *options, Recording *recording,
                       Diagnostics *diagnostics) {
    static const int INTERRUPTS[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT};
    Session session = {.arena = arena, .diagnostics = diagnostics};
    sigset_t signals;
    sigprocmask(SIG_SETMASK, NULL, &signals);
    const char *socket_name = NULL;
    watch(&session, signal_descriptor(INTERRUPTS, COUNT_OF(INTERRUPTS)));
    watch(&session, signal_descriptor(&(int){SIGCHLD}, 1));
    watch(&session, listen_for_layer(arena, &socket_name));
    int layer = channel_file_of(opencl_layer->bytes, opencl_layer->size);
    int error = !socket_name || layer == NO_FILE
                    ? errno
                    : start_program(&session, options->inputs, &signals, layer, socket_name);
    if (error) {
        diagnose(diagnostics, DIAGNOSTIC_ERROR, (Location){0}, "can't run %s: %s",
                 *options->inputs.items, strerror(error));
    } else {
        session.end.recorder = recorder_create(
            arena, options, recording, session.polled.items[POLLED_INTERRUPTS].fd, diagnostics);
        serve(&session, recording);
        recorder_finish(session.end.recorder);
    }
    for (int i = 0; i < session.polled.count; i++)
        channel_close_file(session.polled.items[i].fd);
    channel_close_file(layer);
    return session.end;
}
