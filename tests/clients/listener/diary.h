// The listeners paint what input they got, so that a shot can be read back as text. Each byte of
// the diary is one grey pixel, in rows from the top left. Each line starts with its frame.
#pragma once

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    WIDTH = 160,
    HEIGHT = 100
};

static unsigned char diary[WIDTH * HEIGHT];
static size_t diary_length;
static int frame;

__attribute__((format(printf, 1, 2))) static inline void note(const char *format, ...)
{
    char text[128];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    if (diary_length + 2 * sizeof text > sizeof diary)
        abort();
    diary_length += (size_t)sprintf((char *)diary + diary_length, "%d %s\n", frame, text);
}

#ifdef GL_VERSION_1_1
static inline void paint_diary(int window_height)
{
    glClearColor(0, 0, 0, 1);
    glClear(GL_COLOR_BUFFER_BIT);
    glWindowPos2i(0, window_height);
    glPixelZoom(1, -1);
    glDrawPixels(WIDTH, (int)(diary_length + WIDTH - 1) / WIDTH, GL_LUMINANCE, GL_UNSIGNED_BYTE,
                 diary);
}
#endif
