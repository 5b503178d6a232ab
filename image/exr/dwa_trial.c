// Tries the C core's DWA decoder on a file with a known answer. Before 3.1.13 and 3.2.4 it garbles
// floats and the colours of layers, and the version does not tell: 3.1.13 calls itself 3.1.11.
#include "image/exr/file.h"

#include "base/size.h"
#include "image/bytes.h"

#include <math.h>
#include <string.h>

#define SIDE ((size_t)8)

// OpenEXR's C++ library wrote this from the float channels a.B, a.G and a.R, filled with these
// values.
static const float values[] = {0.25F, 0.5F, 1};
static const char sample[] =
    "v\57\61\1\2\0\0\0channels\0chlist\0\75\0\0\0a.B\0\2\0\0\0\0\0\0\0\1\0\0\0\1\0\0\0a.G\0\2\0\0"
    "\0\0\0\0\0\1\0\0\0\1\0\0\0a.R\0\2\0\0\0\0\0\0\0\1\0\0\0\1\0\0\0\0compression\0compression\0"
    "\1\0\0\0\10dataWindow\0box\62i\0\20\0\0\0\0\0\0\0\0\0\0\0\7\0\0\0\7\0\0\0displayWindow\0box"
    "\62i\0\20\0\0\0\0\0\0\0\0\0\0\0\7\0\0\0\7\0\0\0lineOrder\0lineOrder\0\1\0\0\0\0pixelAspectRa"
    "tio\0float\0\4\0\0\0\0\0\200\77screenWindowCenter\0v\62f\0\10\0\0\0\0\0\0\0\0\0\0\0screenWin"
    "dowWidth\0float\0\4\0\0\0\0\0\200\77\0G\1\0\0\0\0\0\0\0\0\0\0\213\0\0\0\2\0\0\0\0\0\0\0\0\0"
    "\0\0\0\0\0\0\0\0\0\0\0\0\0\0\27\0\0\0\0\0\0\0\16\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0"
    "\0\0\0\0\0\0\0\0\0\3\0\0\0\0\0\0\0\3\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\16\0R\0\24\2G\0\44\2B\0"
    "\64\2\0\377\0\0\1\377\0\0\2\0\0\0\3\0\0\0\0\0\0\0\4\20\0x\136\323\57\373\256\365\215\1\0\11"
    "\264\2\275";

static int64_t read_sample(exr_const_context_t context, void *data, void *buffer, uint64_t size,
                           uint64_t offset, exr_stream_error_func_ptr_t report)
{
    (void)context, (void)data, (void)report;
    offset = PXI_MIN(offset, sizeof sample);
    size = PXI_MIN(size, sizeof sample - offset);
    memcpy(buffer, sample + offset, size);
    return (int64_t)size;
}

// Each row holds one channel after another.
static bool has_the_values(const uint8_t *samples)
{
    for (size_t at = 0; at < SIDE * SIDE * PXI_COUNT(values); at++) {
        uint32_t bits = pxi_little32(samples + sizeof bits * at);
        float found;
        memcpy(&found, &bits, sizeof found);
        if (!(fabsf(found - values[at / SIDE % PXI_COUNT(values)]) < 0.01F))
            return false;
    }
    return true;
}

bool pxi_exr_passes_dwa_trial(void)
{
    exr_context_initializer_t setup = EXR_DEFAULT_CONTEXT_INITIALIZER;
    setup.error_handler_fn = pxi_exr_keep_quiet;
    setup.read_fn = read_sample;
    exr_context_t context = NULL;
    if (exr_start_read(&context, "trial", &setup) != EXR_ERR_SUCCESS)
        return false;
    exr_chunk_info_t chunk;
    exr_decode_pipeline_t decoder = EXR_DECODE_PIPELINE_INITIALIZER;
    bool passed = exr_read_scanline_chunk_info(context, 0, 0, &chunk) == EXR_ERR_SUCCESS &&
                  exr_decoding_initialize(context, 0, &chunk, &decoder) == EXR_ERR_SUCCESS &&
                  exr_decoding_choose_default_routines(context, 0, &decoder) == EXR_ERR_SUCCESS;
    decoder.unpack_and_convert_fn = NULL;
    passed = passed && exr_decoding_run(context, 0, &decoder) == EXR_ERR_SUCCESS &&
             has_the_values(decoder.unpacked_buffer);
    exr_decoding_destroy(context, &decoder);
    exr_finish(&context);
    return passed;
}
