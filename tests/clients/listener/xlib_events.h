// Notes the events of a plain Xlib window.
#pragma once

#include "tests/clients/listener/diary.h"

#include <X11/Xlib.h>
#include <X11/Xutil.h>

#define INPUT_EVENTS \
    (KeyPressMask | KeyReleaseMask | ButtonPressMask | ButtonReleaseMask | PointerMotionMask)

static inline void note_event(XEvent *event)
{
    static Time last_press;
    KeySym keysym = NoSymbol;
    const XButtonEvent *button = &event->xbutton;
    if (event->type == KeyPress || event->type == KeyRelease) {
        XLookupString(&event->xkey, (char[8]){0}, 8, &keysym, NULL);
        char *name = XKeysymToString(keysym);
        note("%s %s%s", event->type == KeyPress ? "down" : "up",
             event->xkey.state & ControlMask ? "^" : "", name ? name : "none");
        if (keysym >> 24 == 1) // Xlib allocates the name of a Unicode keysym
            XFree(name);
    } else if (event->type == ButtonPress) {
        int twice = button->button < Button4 && last_press && button->time - last_press <= 500;
        last_press = button->time;
        note("press %u %d,%d%s", button->button, button->x, button->y, twice ? " double" : "");
    } else if (event->type == ButtonRelease) {
        note("release %u %d,%d", button->button, button->x, button->y);
    } else if (event->type == MotionNotify) {
        note("move %d,%d", event->xmotion.x, event->xmotion.y);
    } else if (event->type == MappingNotify) {
        XRefreshKeyboardMapping(&event->xmapping);
    }
}

// Opens a window of the listener's size above it, which must get none of the input.
static inline void open_decoy(Display *display, int width, int height)
{
    XMapRaised(display, XCreateSimpleWindow(display, DefaultRootWindow(display), 20, 10,
                                            (unsigned)width, (unsigned)height, 0, 0, 0));
    XSync(display, False);
}
