#include "inspector/process/display.h"

#include "base/optional.h"
#include "inspector/process/authority.h"
#include "inspector/process/environment.h"
#include "inspector/process/process.h"

#if PXI_HAVE_CAPTURE
#include "inspector/process/x_client.h"
#endif

#include <poll.h>
#include <pthread.h>
#include <semaphore.h>

#define SECONDS_TO_START 60.0

// Each server has a thread of its own, which reads its output.
typedef struct private_display {
    char *screen;
    char name[16]; // empty if it did not start
    pid_t pid;
    x_authority authority;
    pxi_error error;
    pthread_t thread;
    sem_t started;
    int stop[2];
    bool in_use, is_spent;
    struct private_display *next;
} server;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static server *servers;

bool display_is_set(const string_list *environment)
{
    return *or_empty(environment_get(environment, "DISPLAY")) ||
           *or_empty(environment_get(environment, "WAYLAND_DISPLAY"));
}

// A server may have only an abstract socket, as when a container shares the host's network.
static bool has_socket(const char *path)
{
    if (access(path, F_OK) == 0)
        return true;
    FILE *sockets = fopen("/proc/net/unix", "re");
    if (!sockets)
        return true; // without the list, assume that the server is there
    char line[512], *ending = must_format("@%s\n", path);
    bool found = false;
    while (!found && fgets(line, sizeof line, sockets))
        found = strstr(line, ending) != NULL;
    free(ending);
    fclose(sockets);
    return found;
}

bool display_check(const string_list *environment, pxi_error *error)
{
    const char *x11 = environment_get(environment, "DISPLAY");
    const char *wayland = environment_get(environment, "WAYLAND_DISPLAY");
    if (!x11 || *x11 != ':' || (wayland && *wayland))
        return true;
    char path[64];
    snprintf(path, sizeof path, "/tmp/.X11-unix/X%lu", strtoul(x11 + 1, NULL, 10));
    return has_socket(path) ||
           pxi_fail(error, "there is no display at DISPLAY=%s; unset it, or give --xvfb always",
                    x11);
}

// Whether `file` became readable while the server lived.
static bool wait_for(process *child, int file, double timeout)
{
    double deadline = seconds_now() + timeout;
    while (timeout == 0 || seconds_now() < deadline) {
        struct pollfd files[] = {{file, POLLIN, 0}, {child->output_file, POLLIN, 0}};
        poll(files, 2, timeout == 0 ? -1 : 1000);
        if (files[0].revents)
            return true;
        process_read_output(child);
    }
    return false;
}

static bool launch(server *xvfb, process *child, int number_file)
{
    char number[16];
    snprintf(number, sizeof number, "%d", number_file);
    char *cookies = xvfb->authority.server_path;
    char *words[] = {"Xvfb",  "-displayfd", number,      "-screen", "0",        xvfb->screen,
                     "-auth", cookies,      "-nolisten", "tcp",     "-noreset", NULL};
    process_request request = {words, .keep_file = number_file,
                               .temporary_folder = {.path = xvfb->authority.folder}};
    return process_start(child, &request, NULL) ||
           pxi_fail(&xvfb->error, "there is no display, and Xvfb cannot be run; install xvfb");
}

// The server writes the number, then a newline, and takes a failure of either write as fatal.
static void read_name(server *xvfb, process *child, int file)
{
    char name[sizeof xvfb->name] = ":";
    size_t size = 1;
    while (size < sizeof name - 1 && wait_for(child, file, SECONDS_TO_START) &&
           read(file, name + size, 1) == 1) {
        if (name[size] == '\n') {
            memcpy(xvfb->name, name, size);
            return;
        }
        size++;
    }
}

static void *run_server(void *argument)
{
    server *xvfb = argument;
    process child;
    int number[2];
    bool has_authority = authority_create(&xvfb->authority), launched = false;
    if (has_authority && pipe2(number, O_CLOEXEC) == 0) {
        launched = launch(xvfb, &child, number[1]);
        close(number[1]);
        if (launched)
            read_name(xvfb, &child, number[0]);
        close(number[0]);
    } else {
        pxi_error_set_errno(&xvfb->error, "cannot start Xvfb");
    }
    bool running = launched && xvfb->name[0];
    if (running) {
        xvfb->pid = child.pid;
        // Only now is there a supervisor to remove the file if the tool is killed.
        authority_publish(&xvfb->authority);
        sem_post(&xvfb->started);
        wait_for(&child, xvfb->stop[0], 0);
    }
    if (launched) {
        process_result result;
        process_finish(&child, &result, NULL);
        if (!running)
            pxi_error_set(&xvfb->error, "there is no display, and Xvfb did not start:\n%s",
                          result.output_tail);
        process_result_release(&result);
    }
    if (has_authority)
        authority_release(&xvfb->authority);
    if (!running)
        sem_post(&xvfb->started);
    return NULL;
}

static void stop_server(server *xvfb)
{
    pthread_mutex_lock(&lock);
    server **link = &servers;
    while (*link != xvfb)
        link = &(*link)->next;
    *link = xvfb->next;
    pthread_mutex_unlock(&lock);
    close(xvfb->stop[1]);
    pthread_join(xvfb->thread, NULL);
    close(xvfb->stop[0]);
    free(xvfb->screen);
    free(xvfb);
}

static void stop_servers(void)
{
    while (servers)
        stop_server(servers);
}

static server *start_server(const char *screen, pxi_error *error)
{
    server *xvfb = must_allocate(1, sizeof *xvfb);
    xvfb->screen = must_copy(screen);
    sem_init(&xvfb->started, 0, 0);
    if (pipe2(xvfb->stop, O_CLOEXEC) != 0 ||
        (errno = pthread_create(&xvfb->thread, NULL, run_server, xvfb)) != 0) {
        pxi_error_set_errno(error, "cannot start Xvfb");
        free(xvfb->screen);
        free(xvfb);
        return NULL;
    }
    TEMP_FAILURE_RETRY(sem_wait(&xvfb->started));
    xvfb->in_use = true;
    pthread_mutex_lock(&lock);
    static bool stops_at_exit;
    if (!stops_at_exit)
        stops_at_exit = atexit(stop_servers) == 0;
    xvfb->next = servers;
    servers = xvfb;
    pthread_mutex_unlock(&lock);
    return xvfb;
}

// The last program may have moved the pointer or the focus.
static bool reset_server(const server *xvfb)
{
#if PXI_HAVE_CAPTURE
    x_client client;
    pxi_error unread;
    bool reset = x_connect(&client, xvfb->name, xvfb->authority.cookie, &unread) &&
                 x_reset(&client, &unread);
    x_disconnect(&client);
    return reset;
#else
    (void)xvfb;
    return false;
#endif
}

static server *take_idle_server(const char *screen)
{
    pthread_mutex_lock(&lock);
    server *xvfb = servers;
    while (xvfb && (xvfb->in_use || strcmp(xvfb->screen, screen) != 0))
        xvfb = xvfb->next;
    if (xvfb)
        xvfb->in_use = true;
    pthread_mutex_unlock(&lock);
    if (!xvfb || !xvfb->name[0] || reset_server(xvfb))
        return xvfb;
    stop_server(xvfb);
    return NULL;
}

// Without WAYLAND_DISPLAY a toolkit looks for the socket wayland-0, and takes that if it is there.
// An empty name finds nothing. It is set only then, because some toolkits go by its mere presence.
static void keep_off_wayland(string_list *environment)
{
    static const char *const choices[] = {"SDL_VIDEODRIVER", "SDL_VIDEO_DRIVER",  "QT_QPA_PLATFORM",
                                          "GDK_BACKEND",     "EGL_PLATFORM",      "WAFFLE_PLATFORM",
                                          "CLUTTER_BACKEND", "WINIT_UNIX_BACKEND"};
    const char *sockets = environment_get(environment, "XDG_RUNTIME_DIR");
    bool has_default = sockets && path_exists(sockets, "wayland-0");
    environment_set(environment, "WAYLAND_DISPLAY", has_default ? "" : NULL);
    environment_set(environment, "WAYLAND_SOCKET", NULL);
    if (environment_get(environment, "XDG_SESSION_TYPE"))
        environment_set(environment, "XDG_SESSION_TYPE", "x11");
    for (size_t i = 0; i < PXI_COUNT(choices); i++)
        if (strstr(or_empty(environment_get(environment, choices[i])), "wayland"))
            environment_set(environment, choices[i], NULL);
}

private_display *display_take(string_list *environment, const char *screen, pxi_error *error)
{
    bool has_depth = strchr(screen, 'x') != strrchr(screen, 'x');
    char *full = must_format("%s%s", screen, has_depth ? "" : "x24");
    server *xvfb = take_idle_server(full);
    if (!xvfb)
        xvfb = start_server(full, error);
    free(full);
    if (!xvfb)
        return NULL;
    if (!xvfb->name[0]) {
        pxi_error_set(error, "%s", xvfb->error.message);
        display_give_back(xvfb);
        return NULL;
    }
    environment_set(environment, "DISPLAY", xvfb->name);
    environment_set(environment, "XAUTHORITY", authority_path(&xvfb->authority));
    keep_off_wayland(environment);
    // SDL would drop a click that comes with the focus, as the first click of the steps may.
    environment_set(environment, "SDL_MOUSE_FOCUS_CLICKTHROUGH", "1");
    return xvfb;
}

pid_t display_server_pid(const private_display *display)
{
    return display->pid;
}

const char *display_name(const private_display *display)
{
    return display->name;
}

const uint8_t *display_cookie(const private_display *display)
{
    return display->authority.cookie;
}

void display_forbid_reuse(private_display *display)
{
    display->is_spent = true;
}

void display_give_back(private_display *display)
{
    if (display && display->is_spent) {
        stop_server(display);
        return;
    }
    pthread_mutex_lock(&lock);
    if (display)
        display->in_use = false;
    pthread_mutex_unlock(&lock);
}
