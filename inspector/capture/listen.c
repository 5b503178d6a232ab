#include "inspector/capture/listen.h"

#include "inspector/capture/isolation.h"
#include "inspector/capture/player.h"
#include "inspector/capture/programs.h"
#include "inspector/capture/receive.h"
#include "inspector/capture/run_clock.h"
#include "inspector/capture/stopped_step.h"
#include "inspector/process/environment.h"
#include "inspector/process/stacks.h"

#include <poll.h>
#include <sys/socket.h>
#include <sys/un.h>

#define SOCKET_FILE "socket"
#define SECONDS_FOR_A_FRAME 60.0
#define SECONDS_FOR_A_SCRIPT_TO_END 0.2
#define SECONDS_FOR_AN_ORPHAN_TO_CONNECT 10.0
#define SECONDS_FOR_LAST_RECORDS 10.0
enum {
    MAX_PEERS = 512,
    SOCKET_COUNT = 2,
    FIXED_FILES = SOCKET_COUNT + 3, // that are polled before the peers
    RECORDS_IN_A_TURN = 1024,
    LONGEST_POLL_MS = 50,
    COUNTING_PAUSE_MS = 4
};

typedef struct listener {
    capture *run;
    int sockets[SOCKET_COUNT]; // the abstract one, and the one in the scratch folder or -1
    process child;
    peer peers[MAX_PEERS]; // in the order in which they connected
    size_t peer_count;
} listener;

// Returns -1 on failure.
static int listen_at(const struct sockaddr_un *address, socklen_t size)
{
    int file = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    if (file < 0 ||
        (bind(file, (const struct sockaddr *)address, size) == 0 && listen(file, MAX_PEERS) == 0))
        return file;
    close(file);
    return -1;
}

// NULL if there is none, and none can be made.
static const char *find_scratch_folder(capture *run)
{
    if (run->request->scratch)
        return run->request->scratch;
    if (!run->private_folder.path)
        (void)private_folder_claim(&run->private_folder, "", &(pxi_error){""});
    return run->private_folder.path;
}

// A failure is ignored: not every file system can hold a socket, and few programs need this one.
// The folder's path may be too long for an address, so it is reached through a descriptor.
static void open_socket_file(listener *server)
{
    const char *scratch = find_scratch_folder(server->run);
    int folder = scratch ? open(scratch, O_PATH | O_CLOEXEC) : -1;
    char *path = folder >= 0 ? must_format("%s/" SOCKET_FILE, scratch) : NULL;
    environment_set(&server->run->environment, CAPTURE_ENV_SOCKET_FILE, path);
    free(path);
    if (folder < 0)
        return;
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    snprintf(address.sun_path, sizeof address.sun_path, "/proc/self/fd/%d/" SOCKET_FILE, folder);
    unlinkat(folder, SOCKET_FILE, 0);
    server->sockets[1] = listen_at(&address, sizeof address);
    close(folder);
}

// The kernel picks an unused abstract name, which leaves no file behind.
static bool open_sockets(listener *server)
{
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    socklen_t size = sizeof address - 1;
    server->sockets[0] = listen_at(&address, sizeof address.sun_family);
    server->sockets[1] = -1;
    if (server->sockets[0] < 0 ||
        getsockname(server->sockets[0], (struct sockaddr *)&address, &size) != 0)
        return pxi_fail_errno(server->run->error, "cannot open a socket for the program");
    environment_set(&server->run->environment, CAPTURE_ENV_SOCKET, address.sun_path + 1);
    open_socket_file(server);
    return true;
}

// How one turn of reading from a connection ended.
typedef enum turn {
    TURN_IDLE,      // there was no record
    TURN_DRAINED,   // every waiting record was read
    TURN_CUT_SHORT, // more records are waiting
    TURN_CLOSED,
} turn;

// A script may start more programs after the last wanted frame. How far they get before the run is
// ended is a matter of chance, so their records are ignored.
static bool comes_too_late(const capture *run, const peer *from)
{
    return run_ended_early(run) && !run->wrapped && !from->program &&
           !programs_find(run, from->pid) && from->reader.current.type != CAPTURE_RECORD_EXIT &&
           from->reader.current.type != CAPTURE_RECORD_JOIN &&
           from->reader.current.type != CAPTURE_RECORD_SLOTS;
}

static turn take_records(capture *run, peer *from)
{
    for (int i = 0; i < RECORDS_IN_A_TURN; i++) {
        record_status status = record_read(&from->reader, from->file, run->error);
        if (status == RECORD_WAITING)
            return i > 0 ? TURN_DRAINED : TURN_IDLE;
        if (status == RECORD_END || status == RECORD_TRUNCATED)
            return TURN_CLOSED;
        if (status == RECORD_INVALID ||
            !(comes_too_late(run, from) || capture_receive(run, from, &from->reader.current)))
            run->broken = true;
        if (run->broken)
            return TURN_DRAINED;
    }
    return TURN_CUT_SHORT;
}

static bool accept_peer(listener *server, int socket_file)
{
    capture *run = server->run;
    int file = accept4(socket_file, NULL, NULL, SOCK_CLOEXEC | SOCK_NONBLOCK);
    if (file < 0 && (errno == EMFILE || errno == ENFILE) && !run->broken)
        run->broken = !pxi_fail_errno(run->error, "cannot take a connection from the program");
    if (file < 0)
        return false;
    // Any user can connect to an abstract socket. A script may start the program as another one.
    struct ucred who;
    socklen_t size = sizeof who;
    if (getsockopt(file, SOL_SOCKET, SO_PEERCRED, &who, &size) != 0 ||
        !(who.uid == geteuid() || getsid(who.pid) == server->child.pid ||
          process_descends_from(who.pid, server->child.supervisor) ||
          programs_find(run, who.pid))) {
        close(file);
        return true;
    }
    // What the process said on an earlier connection comes first.
    for (size_t i = 0; i < server->peer_count && !run->broken; i++)
        while (server->peers[i].pid == who.pid &&
               take_records(run, &server->peers[i]) == TURN_CUT_SHORT)
            continue;
    server->peers[server->peer_count++] = (peer){.file = file, .pid = who.pid};
    return true;
}

static void close_peer(peer *gone)
{
    close(gone->file);
    record_reader_release(&gone->reader);
}

// Returns whether anything arrived. Connections are read in order and only after a poll, so that a
// process is known by the time that its parent reports its end.
static bool serve(listener *server, int pause_ms)
{
    capture *run = server->run;
    struct pollfd files[FIXED_FILES + MAX_PEERS];
    for (size_t i = 0; i < SOCKET_COUNT; i++)
        files[i] = (struct pollfd){server->sockets[i], POLLIN, 0};
    files[SOCKET_COUNT] = (struct pollfd){server->child.output_file, POLLIN, 0};
    files[SOCKET_COUNT + 1] = (struct pollfd){server->child.ends_file, POLLIN, 0};
    files[SOCKET_COUNT + 2] =
        (struct pollfd){run->player ? timekeeper_idle_file(run->timekeeper) : -1, POLLIN, 0};
    for (size_t i = 0; i < server->peer_count; i++)
        files[FIXED_FILES + i] = (struct pollfd){server->peers[i].file, POLLIN, 0};
    poll(files, FIXED_FILES + server->peer_count, pause_ms);
    bool busy = false;
    size_t kept = 0;
    for (size_t i = 0; i < server->peer_count; i++) {
        peer *from = &server->peers[i];
        bool ready = files[FIXED_FILES + i].revents && !run->broken;
        turn taken = ready ? take_records(run, from) : TURN_IDLE;
        busy |= taken != TURN_IDLE;
        if (taken == TURN_CLOSED)
            close_peer(from);
        else
            server->peers[kept++] = *from;
    }
    server->peer_count = kept;
    if (files[SOCKET_COUNT].revents)
        process_read_output(&server->child);
    if (files[SOCKET_COUNT + 2].revents && timekeeper_found_idle(run->timekeeper) && !run->broken) {
        capture_read_waiting_output(run);
        player_find_idle(run);
    }
    // A process in another namespace connects to the second socket before its parent tells of it.
    int waiting = files[1].revents ? files[1].fd : files[0].revents ? files[0].fd : -1;
    if (waiting >= 0 && kept == MAX_PEERS && !busy)
        return run_give_up(run, "more than %d processes use GL at once", MAX_PEERS);
    return (waiting >= 0 && kept < MAX_PEERS && accept_peer(server, waiting)) || busy;
}

static bool is_out_of_time(const listener *server, double now)
{
    const capture *run = server->run;
    double limit = run->options->timeout;
    if (run->options->has_timeout)
        return limit > 0 && now - server->child.started > limit;
    double since = stopped_step_waiting_since(run);
    return !run->interactive && now - (since ? since : run->last_progress) > SECONDS_FOR_A_FRAME;
}

// A script that left the program in the background is gone before it connects.
static bool may_yet_connect(const listener *server, double waited)
{
    return !run_has_context(server->run) && server->child.status == 0 &&
           server->child.ends_file >= 0 && waited < SECONDS_FOR_AN_ORPHAN_TO_CONNECT;
}

// Whether the run is over, now that the process that was started has exited.
static bool is_over(const listener *server, double waited, bool busy)
{
    const capture *run = server->run;
    // A presenter that calls exec has no connection for a while.
    return run->request->watch_only || (run->presenter && run->presenter->pid == run->child) ||
           (!busy && server->peer_count == 0 &&
            !(run->presenter && process_is_running(run->presenter->pid)) &&
            !may_yet_connect(server, waited));
}

static bool presenter_is_gone(const capture *run)
{
    return run_ended_early(run) && !process_is_running(run->presenter->pid);
}

static void serve_to_the_end(listener *server)
{
    capture *run = server->run;
    double exited_at = 0, presenter_gone_at = 0;
    int pause_ms = 0;
    while (!run->broken) {
        // Waking for each frame that is only counted would take time from a fast program.
        if (run->only_counting)
            poll(NULL, 0, COUNTING_PAUSE_MS);
        run->only_counting = false;
        bool exited = process_read_ends(&server->child);
        bool busy = serve(server, exited && !exited_at ? 0 : pause_ms);
        double now = seconds_now();
        if (exited && !exited_at)
            exited_at = now;
        if (exited && is_over(server, now - exited_at, busy))
            return;
        if (!run->wrapped && !presenter_gone_at && presenter_is_gone(run))
            presenter_gone_at = now;
        if (presenter_gone_at && now - presenter_gone_at > SECONDS_FOR_A_SCRIPT_TO_END)
            return;
        if (run->request->has_seen_enough && run->request->has_seen_enough(run->request->context))
            return;
        pause_ms = busy ? 1 : PXI_MIN(pause_ms + 1, LONGEST_POLL_MS);
        if (!presenter_gone_at && (run->timed_out = is_out_of_time(server, now)))
            return;
    }
}

static void finish(listener *server)
{
    capture *run = server->run;
    // The sockets still hold records of processes that have ended, and may reveal new processes.
    // The reading has a deadline, because a process in the background may never stop sending.
    programs_mark_survivors(run, NULL);
    double deadline = seconds_now() + SECONDS_FOR_LAST_RECORDS;
    while (!run->broken && !run->timed_out && serve(server, 0) && seconds_now() < deadline)
        continue;
    programs_mark_survivors(run, NULL);
    if (run->timed_out)
        run->result->threads = stacks_take(server->child.supervisor,
                                           run->presenter ? run->presenter->pid : 0, run->symbols);
    run_clock_stop(run);
    process_result_release(&run->child_result);
    if (!process_finish(&server->child, &run->child_result, run->broken ? NULL : run->error))
        run->broken = true;
    programs_collect_statuses(run);
    player_finish(run);
}

bool capture_listen(capture *run)
{
    const capture_request *request = run->request;
    listener *server = must_allocate(1, sizeof *server);
    server->run = run;
    run->running = &server->child;
    bool started = open_sockets(server) && run_clock_prepare(run) && player_open(run);
    isolation_fix_stack_address(run);
    process_request start = {.words = run->words.items,
                             .environment = run->environment.items,
                             .directory = request->directory,
                             .output = request->output,
                             .log_path = request->log_path,
                             .temporary_folder = run->private_folder,
                             .fixed_addresses = run->options->has_seed,
                             .interactive = run->interactive};
    if (run->player && player_needs_output(run))
        start.watcher = (output_watcher){player_read_output, run};
    started = started && process_start(&server->child, &start, run->error);
    if (started) {
        run->child = server->child.pid;
        run->last_progress = server->child.started;
        run->broken |= !run_clock_start(run, server->child.supervisor);
        serve_to_the_end(server);
        finish(server);
    }
    for (size_t i = 0; i < server->peer_count; i++)
        close_peer(&server->peers[i]);
    for (size_t i = 0; i < SOCKET_COUNT; i++)
        if (server->sockets[i] >= 0)
            close(server->sockets[i]);
    run->running = NULL;
    free(server);
    return started && !run->broken;
}
