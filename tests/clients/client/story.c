// A program whose picture comes and goes: `client story parts=PART,PART...`. A part is a letter and
// a number of frames: b for blank ones, m for a moving pattern, s for a still one, and f for a
// pattern whose red is the number of runs so far, which it counts in a file. z idles for that many
// seconds, and i for ever.
#include "tests/clients/client/client.h"

#include <poll.h>
#include <unistd.h>

static int count_run(void)
{
    FILE *runs = fopen("runs", "a");
    EXPECT(runs && fputc('x', runs) != EOF);
    long count = ftell(runs);
    EXPECT(fclose(runs) == 0);
    return (int)count;
}

static void wait_for_events(int milliseconds)
{
    int silent[2];
    EXPECT(pipe(silent) == 0);
    EXPECT(poll(&(struct pollfd){silent[0], POLLIN, 0}, 1, milliseconds) == 0);
}

void scenario_story(void)
{
    window view = window_open(NULL);
    int red = 0;
    for (char *part = (char *)text_option("parts", ""); *part; part += *part == ',') {
        char kind = *part;
        long count = strtol(part + 1, &part, 10);
        if (kind == 'z' || kind == 'i')
            wait_for_events(kind == 'i' ? -1 : (int)count * 1000);
        if (kind == 'f')
            red = count_run();
        for (long frame = 0; frame < count && kind != 'z'; frame++) {
            glDisable(GL_SCISSOR_TEST);
            glClearColor(0, 0, 0, 1);
            glClear(GL_COLOR_BUFFER_BIT);
            red += kind == 'm';
            if (kind != 'b')
                draw_pattern(view.height, red, 0);
            window_swap(&view);
        }
    }
}
