#include "capture/preload/connection.h"

#include "capture/preload/hook.h"
#include "capture/preload/sharing.h"
#include "capture/slots.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

static struct sockaddr_un address = {.sun_family = AF_UNIX};
static char socket_path[PATH_MAX], all_exits_path[PATH_MAX];
static atomic_bool asked_for_all_exits;
static int connection = -1;
static struct stat identity; // of that socket
static struct capture_slots slots;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

void connection_set_address(const char *socket_name, const char *socket_file)
{
    snprintf(address.sun_path + 1, sizeof address.sun_path - 1, "%s", socket_name);
    snprintf(socket_path, sizeof socket_path, "%s", socket_file);
    snprintf(all_exits_path, sizeof all_exits_path, "%s.all-exits", socket_file);
}

static bool connect_to(int file, const struct sockaddr_un *name)
{
    socklen_t size = offsetof(struct sockaddr_un, sun_path) + 1 + strlen(name->sun_path + 1);
    return TEMP_FAILURE_RETRY(connect(file, (const struct sockaddr *)name, size)) == 0;
}

// The path may be too long for an address, so it is reached through a descriptor.
static bool connect_to_file(int file)
{
    int named = *socket_path ? open(socket_path, O_PATH | O_CLOEXEC) : -1;
    if (named < 0)
        return false;
    struct sockaddr_un name = {.sun_family = AF_UNIX};
    snprintf(name.sun_path, sizeof name.sun_path, "/proc/self/fd/%d", named);
    bool connected = connect_to(file, &name);
    close(named);
    return connected;
}

// Returns -1 on failure.
static int open_socket(void)
{
    int file = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (file < 0 || connect_to(file, &address) || connect_to_file(file))
        return file;
    int cause = errno;
    close(file);
    errno = cause;
    return -1;
}

// Programs close descriptors that they do not know, and may then reuse the number.
static bool is_connected(void)
{
    struct stat now;
    return connection >= 0 && fstat(connection, &now) == 0 && now.st_ino == identity.st_ino &&
           now.st_dev == identity.st_dev;
}

static void forget_connection(void)
{
    if (is_connected())
        close(connection);
    connection = -1;
    pthread_mutex_init(&lock, NULL);
}

__attribute__((constructor)) static void prepare(void)
{
    pthread_atfork(NULL, NULL, forget_connection);
}

static bool connect_to_tool(void)
{
    connection = open_socket();
    if (connection < 0)
        return false;
    int buffer_size = 4 << 20; // fewer switches between the two processes for each frame
    setsockopt(connection, SOL_SOCKET, SO_SNDBUF, &buffer_size, sizeof buffer_size);
    return fstat(connection, &identity) == 0;
}

static bool send_parts(int file, struct iovec *parts, size_t count)
{
    while (count > 0) {
        struct msghdr message = {.msg_iov = parts, .msg_iovlen = count};
        ssize_t sent = sendmsg(file, &message, MSG_NOSIGNAL);
        if (sent < 0 && errno != EINTR)
            return false;
        size_t done = sent < 0 ? 0 : (size_t)sent;
        for (; count > 0 && done >= parts->iov_len; parts++, count--)
            done -= parts->iov_len;
        if (count > 0)
            *parts = (struct iovec){(char *)parts->iov_base + done, parts->iov_len - done};
    }
    return true;
}

// `slot` is as in the header.
static bool send_record(int file, const struct capture_outgoing *record, uint32_t slot)
{
    struct capture_header header = {CAPTURE_MAGIC, record->type, (uint32_t)record->body_size, 0,
                                    record->image, slot};
    struct iovec parts[CAPTURE_MAX_STRINGS + 3] = {{&header, sizeof header},
                                                   {(void *)record->body, record->body_size}};
    size_t count = 2;
    for (size_t i = 0; i < record->string_count && i < CAPTURE_MAX_STRINGS; i++) {
        const char *text = record->strings[i] ? record->strings[i] : "";
        parts[count] = (struct iovec){(void *)text, strlen(text) + 1};
        header.text_size += (uint32_t)parts[count++].iov_len;
    }
    if (!slot)
        parts[count++] = (struct iovec){(void *)record->pixels,
                                        (size_t)header.image.stride * header.image.height};
    return send_parts(file, parts, count);
}

// Gives the descriptor that the tool sends in reply, or -1.
static int ask_for_descriptor(int file, const struct capture_outgoing *request)
{
    int given = -1;
    _Alignas(struct cmsghdr) char control[CMSG_SPACE(sizeof given)];
    struct msghdr reply = {.msg_iov = &(struct iovec){&(char){0}, 1},
                           .msg_iovlen = 1,
                           .msg_control = control,
                           .msg_controllen = sizeof control};
    if (send_record(file, request, 0) &&
        TEMP_FAILURE_RETRY(recvmsg(file, &reply, MSG_CMSG_CLOEXEC)) > 0 && CMSG_FIRSTHDR(&reply))
        memcpy(&given, CMSG_DATA(CMSG_FIRSTHDR(&reply)), sizeof given);
    return given;
}

static void ask_for_slots(size_t frame_size)
{
    const struct capture_slots_body body = {(uint32_t)frame_size};
    int file =
        ask_for_descriptor(connection, &(struct capture_outgoing){CAPTURE_RECORD_SLOTS, &body,
                                                                  .body_size = sizeof body});
    if (file < 0)
        return;
    struct stat status;
    void *memory = fstat(file, &status) == 0 ? mmap(NULL, (size_t)status.st_size,
                                                    PROT_READ | PROT_WRITE, MAP_SHARED, file, 0)
                                             : MAP_FAILED;
    if (memory != MAP_FAILED)
        slots = (struct capture_slots){memory, (size_t)status.st_size};
    close(file);
}

// Returns the number of the slot that now holds a frame's pixels, or 0.
static uint32_t put_in_slot(const struct capture_outgoing *record)
{
    static unsigned large_frames;
    size_t size = (size_t)record->image.stride * record->image.height;
    if (record->type != CAPTURE_RECORD_FRAME || size < CAPTURE_SMALLEST_FOR_SLOT ||
        size > CAPTURE_LARGEST_FOR_SLOT)
        return 0;
    // Many runs want only one frame, for which slots would not pay.
    if (++large_frames == 2)
        ask_for_slots(size);
    for (uint32_t number = 1; number <= CAPTURE_SLOT_COUNT; number++) {
        struct capture_slot *slot = capture_slot_for(&slots, number, size);
        if (slot && !atomic_exchange(&slot->is_claimed, 1)) {
            memcpy(slot->pixels, record->pixels, size);
            return number;
        }
    }
    return 0;
}

// A program that went on without the tool would have its errors unseen, and might never be ended.
// Only one that is neither captured nor checked may do so.
static void lose_tool(void)
{
    if (hook_config.flags & CAPTURE_WATCH_ONLY && !(hook_config.flags & CAPTURE_WANT_API_CHECKS))
        return;
    fprintf(stderr, "pixinspect: %s lost its connection to the capture: %s\n",
            program_invocation_short_name, strerror(errno));
    _exit(125);
}

void hook_send(const struct capture_outgoing *record)
{
    int saved_errno = errno;
    struct capture_shared *held = sharing_begin_hold();
    pthread_mutex_lock(&lock);
    if (!(is_connected() || connect_to_tool()) ||
        !send_record(connection, record, put_in_slot(record)))
        lose_tool();
    pthread_mutex_unlock(&lock);
    sharing_end_hold(held);
    errno = saved_errno;
}

int connection_ask_for_shared_memory(void)
{
    int file = open_socket();
    if (file < 0)
        return -1;
    int memory = ask_for_descriptor(file, &(struct capture_outgoing){.type = CAPTURE_RECORD_JOIN});
    close(file);
    return memory;
}

void connection_ask_for_all_exits(void)
{
    asked_for_all_exits = true;
    int file = *socket_path ? open(all_exits_path, O_WRONLY | O_CREAT | O_CLOEXEC, 0666) : -1;
    if (file >= 0)
        close(file);
}

static bool is_worth_reporting(const struct capture_exit_body *body)
{
    bool owes_frames = hook_config.tool && !(hook_config.flags & CAPTURE_WATCH_ONLY);
    return body->status != 0 || asked_for_all_exits || !*socket_path || owes_frames ||
           access(all_exits_path, F_OK) == 0;
}

void connection_send_apart(const struct capture_outgoing *record)
{
    int saved_errno = errno;
    int file = address.sun_path[1] ? open_socket() : -1;
    if (file >= 0) {
        send_record(file, record, 0);
        close(file);
    }
    errno = saved_errno;
}

void connection_report_exit(const struct capture_exit_body *body)
{
    int saved_errno = errno;
    if (is_worth_reporting(body))
        connection_send_apart(
            &(struct capture_outgoing){CAPTURE_RECORD_EXIT, body, .body_size = sizeof *body});
    errno = saved_errno;
}

bool connection_is_busy(void)
{
    if (pthread_mutex_trylock(&lock) != 0)
        return true;
    pthread_mutex_unlock(&lock);
    return false;
}

void connection_stop(void)
{
    pthread_mutex_lock(&lock);
}
