// Starts the program and takes its records until the run is over. A frame is saved before the next
// record is read, so a program that is faster than the encoder waits, and memory stays bounded.
#include "inspector/launch/capture/run.h"

#include "base/size.h"
#include "inspector/launch/interrupt.h"
#include "inspector/support/memory.h"

#include <poll.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#define SECONDS_FOR_A_FRAME 60.0
#define SECONDS_FOR_OTHER_SURFACES 2.0
#define SECONDS_FOR_A_SCRIPT_TO_END 0.2
#define SECONDS_FOR_A_DAEMON_TO_CONNECT 0.5
#define SECONDS_FOR_AN_ORPHAN_TO_CONNECT 10.0
enum {
    MAX_PEERS = 64,
    RECORDS_IN_A_TURN = 1024,
    LONGEST_POLL_MS = 50,
    COUNTING_PAUSE_MS = 4
};

typedef struct listener {
    capture *run;
    int file;
    process child;
    peer peers[MAX_PEERS];
    size_t peer_count;
} listener;

// The kernel picks an unused abstract name, which leaves no file behind.
static bool open_socket(listener *server)
{
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    socklen_t size = sizeof address - 1;
    server->file = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    if (server->file < 0 ||
        bind(server->file, (struct sockaddr *)&address, sizeof address.sun_family) != 0 ||
        listen(server->file, MAX_PEERS) != 0 ||
        getsockname(server->file, (struct sockaddr *)&address, &size) != 0)
        return pxi_fail_errno(server->run->error, "cannot open a socket for the program");
    environment_set(&server->run->environment, CAPTURE_ENV_SOCKET, address.sun_path + 1);
    return true;
}

static bool accept_peer(listener *server)
{
    int file = accept4(server->file, NULL, NULL, SOCK_CLOEXEC | SOCK_NONBLOCK);
    if (file < 0)
        return false;
    // Any user can connect to an abstract socket. A script may start the program as another one.
    struct ucred who;
    socklen_t size = sizeof who;
    bool ours = getsockopt(file, SOL_SOCKET, SO_PEERCRED, &who, &size) == 0 &&
                (who.uid == geteuid() || getsid(who.pid) == server->child.pid);
    if (ours && server->peer_count == MAX_PEERS)
        ours = capture_break(server->run, "more than %d processes use GL at once", MAX_PEERS);
    if (!ours) {
        close(file);
        return true;
    }
    peer *added = &server->peers[server->peer_count++];
    *added = (peer){.file = file, .pid = who.pid, .messages = json_object()};
    return true;
}

static void drop_peer(listener *server, peer *gone)
{
    close(gone->file);
    record_reader_release(&gone->reader);
    json_decref(gone->context);
    json_decref(gone->messages);
    *gone = server->peers[--server->peer_count];
}

// Whether it had anything to say.
static bool serve_peer(listener *server, peer *from)
{
    capture *run = server->run;
    for (int i = 0; i < RECORDS_IN_A_TURN && !run->broken; i++) {
        record_status status = record_read(&from->reader, from->file, run->error);
        if (status == RECORD_WAITING)
            return i > 0;
        if (status == RECORD_END || status == RECORD_TRUNCATED) {
            run->owner_gone |= from->pid == run->owner;
            drop_peer(server, from);
            break;
        }
        if (status == RECORD_INVALID || !capture_receive(run, from, &from->reader.current))
            run->broken = true;
    }
    return true;
}

// Whether any process had anything to say.
static bool serve(listener *server, int pause_ms)
{
    struct pollfd files[MAX_PEERS + 2] = {{server->file, POLLIN, 0},
                                          {server->child.output_file, POLLIN, 0}};
    for (size_t i = 0; i < server->peer_count; i++)
        files[i + 2] = (struct pollfd){server->peers[i].file, POLLIN, 0};
    poll(files, server->peer_count + 2, pause_ms);
    bool busy = false;
    for (size_t i = server->peer_count; i-- > 0;)
        if (files[i + 2].revents)
            busy |= serve_peer(server, &server->peers[i]);
    if (files[1].revents)
        process_read_output(&server->child);
    return (files[0].revents && accept_peer(server)) || busy;
}

static bool is_out_of_time(const listener *server, double now)
{
    const capture *run = server->run;
    double limit = settings_number(run->options, OPTION_TIMEOUT);
    if (settings_has(run->options, OPTION_TIMEOUT))
        return limit > 0 && now - server->child.started > limit;
    return !run->interactive && now - run->last_progress > SECONDS_FOR_A_FRAME;
}

// One surface has all its frames, but the program has gone quiet while the hook waits for more.
static bool has_waited_enough(const listener *server, double now)
{
    const capture *run = server->run;
    if (!run->first_complete || run->owner_ending || run->interactive ||
        run->flags & CAPTURE_UNTIL_EXIT || run->wanted.last == CAPTURE_OPEN_END)
        return false;
    double patience = run->first_complete - server->child.started;
    return now - run->last_progress > PXI_MAX(patience, SECONDS_FOR_OTHER_SURFACES);
}

// A script that left the program in the background is gone before it connects. One that has left
// the script's session too cannot be seen.
static bool may_yet_connect(const listener *server, double waited)
{
    return !server->run->context && process_has_succeeded(&server->child) &&
           (waited < SECONDS_FOR_A_DAEMON_TO_CONNECT ||
            (waited < SECONDS_FOR_AN_ORPHAN_TO_CONNECT && signal_session(server->child.pid, 0)));
}

static void serve_to_the_end(listener *server)
{
    capture *run = server->run;
    double exited_at = 0;
    int pause_ms = 0;
    while (!run->broken) {
        // Waking for each frame that is only counted would take time from a fast program.
        if (run->only_counting)
            poll(NULL, 0, COUNTING_PAUSE_MS);
        run->only_counting = false;
        bool exited = process_has_exited(&server->child);
        bool busy = serve(server, pause_ms);
        pause_ms = busy ? 1 : PXI_MIN(pause_ms + 1, LONGEST_POLL_MS);
        double now = seconds_now();
        if (exited && !exited_at)
            exited_at = now;
        bool owner_was_child = run->owner == run->child;
        if (exited && !busy &&
            (owner_was_child ||
             (server->peer_count == 0 && !may_yet_connect(server, now - exited_at))))
            return;
        if (run->owner_ending && run->owner_gone && !owner_was_child && !run->wrapped) {
            process_wait(&server->child, SECONDS_FOR_A_SCRIPT_TO_END);
            return;
        }
        run->timed_out = is_out_of_time(server, now);
        run->gave_up_waiting = !busy && has_waited_enough(server, now);
        if (run->timed_out || run->gave_up_waiting)
            return;
    }
}

bool capture_listen(capture *run)
{
    const capture_request *request = run->request;
    listener *server = must_allocate(1, sizeof *server);
    server->run = run;
    bool started = open_socket(server);
    process_request start = {.words = run->words.items,
                             .environment = run->environment.items,
                             .directory = request->directory,
                             .output = request->output,
                             .log_path = request->log_path,
                             .interactive = run->interactive};
    started = started && process_start(&server->child, &start, run->error);
    if (started) {
        run->child = server->child.pid;
        run->last_progress = server->child.started;
        serve_to_the_end(server);
        process_result_release(&run->result);
        if (!process_finish(&server->child, &run->result, run->broken ? NULL : run->error))
            run->broken = true;
    }
    while (server->peer_count > 0)
        drop_peer(server, &server->peers[0]);
    if (server->file >= 0)
        close(server->file);
    free(server);
    return started && !run->broken;
}
