#include "inspector/capture/frame_files.h"

#include "base/parallel.h"
#include "image/image.h"
#include "image/png/deflate.h"
#include "inspector/capture/frame_pixels.h"

#include <pthread.h>

// Each holds a frame in memory, and one slot is left for the next.
#define MOST_JOBS (CAPTURE_SLOT_COUNT - 1)

struct frame_job {
    pxi_pixels pixels;
    record holder; // of the pixels, if the job has taken them
    char *file, *draft, *renderer;
    char *golden; // may be NULL
    bool alpha, made;
    pthread_t thread;
    pxi_error error;
};

typedef struct row_check {
    pxi_png_rows frame;
    uint8_t *buffers[2];
    bool same;
} row_check;

static bool check_band(void *context, const pxi_pixels *band, uint32_t top)
{
    row_check *self = context;
    const pxi_png_rows stored = pxi_png_rows_of(band, self->frame.channels);
    for (uint32_t y = 0; self->same && y < band->height; y++)
        self->same = memcmp(pxi_png_pack_row(&self->frame, top + y, self->buffers[0]),
                            pxi_png_pack_row(&stored, y, self->buffers[1]), stored.size) == 0;
    return self->same;
}

// Whether the file says all that the frame's own would, and no more. It is decoded to its end, so
// its checksums hold too.
static bool can_stand_for_frame(const frame_job *self, const pxi_image *image)
{
    const pxi_pixels *frame = &self->pixels;
    bool has_alpha = *image->metadata.stated[PXI_METADATA_ALPHA];
    if (image->codec != &pxi_png_codec || image->width != frame->width ||
        image->height != frame->height || has_alpha != self->alpha ||
        pxi_format_channels(frame->format) != 4 || pxi_format_channels(image->format) < 3 ||
        pxi_format_depth(image->format) != pxi_format_depth(frame->format) ||
        strcmp(image->renderer, self->renderer) != 0 || !pxi_metadata_is_plain(&image->metadata))
        return false;
    row_check check = {pxi_png_rows_of(frame, has_alpha ? 4 : 3), .same = true};
    check.buffers[0] = must_allocate(2, check.frame.size);
    check.buffers[1] = check.buffers[0] + check.frame.size;
    bool same = pxi_image_read_bands(image, check_band, &check, &(pxi_error){""}) && check.same;
    free(check.buffers[0]);
    return same;
}

// It is the copy that is checked, since the golden could change meanwhile.
static bool copy_golden(const frame_job *self)
{
    pxi_error ignored;
    pxi_image *copy = file_copy(self->golden, self->draft, NULL, &ignored)
                          ? pxi_image_open(self->draft, &ignored)
                          : NULL;
    bool copied = copy && can_stand_for_frame(self, copy);
    pxi_image_close(copy);
    return copied;
}

static void *make_file(void *argument)
{
    frame_job *self = argument;
    self->made = (self->golden && copy_golden(self)) ||
                 frame_write(&self->pixels, self->draft, self->alpha, self->renderer, &self->error);
    record_release_pixels(&self->holder);
    return NULL;
}

static bool conclude(capture *run, frame_job *job)
{
    bool added = job->made && output_folder_add(&run->folder, job->draft, job->file, &job->error);
    if (!added) {
        unlink(job->draft); // which may be a copy of the golden
        (void)run_give_up(run, "%s", job->error.message);
    }
    free(job->file);
    free(job->draft);
    free(job->renderer);
    free(job->golden);
    free(job);
    return added;
}

static bool wait_for_jobs(capture *run, size_t left)
{
    bool added = true;
    while (run->frame_jobs.count > left) {
        frame_job **jobs = run->frame_jobs.items;
        pthread_join(jobs[0]->thread, NULL);
        added &= conclude(run, jobs[0]);
        memmove(jobs, jobs + 1, --run->frame_jobs.count * sizeof(frame_job *));
    }
    return added;
}

bool frame_files_add(capture *run, const pxi_pixels *pixels, record *holder, const char *file)
{
    const capture_request *request = run->request;
    if (!wait_for_jobs(run, PXI_MIN(pxi_thread_count(0), MOST_JOBS) - 1))
        return false;
    frame_job *job = DUPLICATE(&(frame_job){
        *pixels, .file = must_copy(file), .draft = output_folder_new_draft(&run->folder),
        .renderer = must_copy(or_empty(run->result->context.renderer)),
        .golden = request->find_golden ? request->find_golden(request->context, file) : NULL,
        .alpha = run->options->alpha});
    // Encoding is spread over the processors, but a golden is decoded on one.
    bool in_background = holder && job->golden;
    if (in_background) {
        job->holder = (record){.pixels = holder->pixels, .slot = holder->slot};
        holder->pixels = NULL;
        holder->slot = NULL;
    }
    if (!in_background || pthread_create(&job->thread, NULL, make_file, job) != 0) {
        make_file(job);
        return conclude(run, job);
    }
    LIST_ADD(run->frame_jobs, job);
    return true;
}

void frame_files_finish(capture *run)
{
    wait_for_jobs(run, 0);
    free(run->frame_jobs.items);
}
