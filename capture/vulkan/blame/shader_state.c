#include "capture/vulkan/blame/shader_state.h"

#include "capture/vulkan/blame/inputs.h"

const struct stage_names stage_names[MAX_STAGES] = {
    {"vertex", "vert"},   {"tess_control", "tesc"}, {"tess_evaluation", "tese"},
    {"geometry", "geom"}, {"fragment", "frag"},     {"compute", "comp"},
    {"task", "task"},     {"mesh", "mesh"}};

struct listing {
    struct blame_text *text;
    struct run *run;
    const struct call *call;
    bool reads, checksums;
};

static void put_buffer(const struct listing *listing, const char *key, VkDescriptorBufferInfo part)
{
    blame_open(listing->text, key, '{');
    object_put(listing->text, OBJECT_FIND(listing->run->device, BUFFER, part.buffer));
    const void *data = listing->checksums
                           ? read_buffer(listing->run, part.buffer, part.offset, &part.range)
                           : NULL;
    if (data)
        blame_put_hash(listing->text, "contents", blame_hash(0, data, part.range));
    blame_close(listing->text, '}');
}

static void put_program(const struct listing *listing, const struct pipeline *pipeline)
{
    struct blame_text *text = listing->text;
    blame_open(text, "program", '{');
    blame_put_text(text, "object", pipeline->kind);
    object_put(text, pipeline);
    blame_open(text, "shaders", '[');
    for (int i = 0; i < MAX_STAGES; i++) {
        const struct shader *shader = &pipeline->shaders[i];
        const VkSpecializationInfo *constants = shader->info.pSpecializationInfo;
        if (!shader->info.stage)
            continue;
        blame_open(text, NULL, '{');
        blame_put_text(text, "stage", stage_names[i].stage);
        blame_put_hash(text, "source", shader->hash);
        if (constants && constants->pData)
            blame_put_hash(text, "specialization",
                           blame_hash(0, constants->pData, constants->dataSize));
        blame_close(text, '}');
    }
    blame_close(text, ']');
    blame_close(text, '}');
}

// A member that two stages share is written twice, and the tool keeps one.
static void put_constants(const struct listing *listing, const struct pipeline *pipeline)
{
    blame_open(listing->text, "uniforms", '{');
    for (int stage = 0; stage < MAX_STAGES; stage++) {
        const struct spirv *code = &pipeline->shaders[stage].code;
        for (size_t i = 0; i < code->variable_count; i++)
            if (code->variables[i].kind == VARIABLE_PUSH_CONSTANTS)
                spirv_put_members(listing->text, code, code->variables[i].type,
                                  listing->call->bound->constants[stage], MAX_CONSTANTS);
    }
    blame_close(listing->text, '}');
}

static void put_block(const struct listing *listing, const char *name, const struct input *input)
{
    struct blame_text *text = listing->text;
    const VkDescriptorBufferInfo *part = &input->descriptor.buffer;
    VkDeviceSize size = spirv_block_size(&input->shader->code, input->variable->type);
    size = size < part->range ? size : part->range;
    blame_open(text, name, '{');
    object_put(text, OBJECT_FIND(listing->run->device, BUFFER, part->buffer));
    const void *data =
        listing->reads ? read_buffer(listing->run, part->buffer, part->offset, &size) : NULL;
    if (data) {
        blame_open(text, "members", '{');
        bool has_all =
            spirv_put_members(text, &input->shader->code, input->variable->type, data, size);
        blame_close(text, '}');
        if (!has_all)
            blame_put_hash(text, "contents", blame_hash(0, data, size));
    }
    blame_close(text, '}');
}

static void put_sampler(const struct listing *listing, const struct input *input)
{
    struct blame_text *text = listing->text;
    const struct sampler *sampler =
        input->binding->type <= VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER
            ? OBJECT_FIND(listing->run->device, SAMPLER, input->descriptor.image.sampler)
            : NULL;
    if (!sampler)
        return;
    blame_put_text(text, "min_filter", name_of_VkFilter(sampler->info.minFilter));
    blame_put_text(text, "mag_filter", name_of_VkFilter(sampler->info.magFilter));
    blame_put_text(text, "mipmap_mode", name_of_VkSamplerMipmapMode(sampler->info.mipmapMode));
    blame_put_text(text, "wrap_s", name_of_VkSamplerAddressMode(sampler->info.addressModeU));
    blame_put_text(text, "wrap_t", name_of_VkSamplerAddressMode(sampler->info.addressModeV));
    blame_put_floats(text, "lod", (float[]){sampler->info.minLod, sampler->info.maxLod}, 2);
}

// An input attachment is compared at the pixel that is read, and a stored image is a result.
static void put_contents(const struct listing *listing, const struct input *input)
{
    if (input->binding->type == VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT || input->variable->writable)
        return;
    bool has_several = input_site(listing->run, input, 1).plane;
    if (has_several)
        blame_open(listing->text, "contents", '{');
    struct site site;
    for (uint32_t i = 0; (site = input_site(listing->run, input, i)).plane; i++) {
        struct capture_image layout;
        void *pixels = read_plane(listing->run, &site, &layout);
        char key[48] = "contents";
        if (has_several)
            snprintf(key, sizeof key, "level %u layer %u", site.plane->level, site.plane->layer);
        if (pixels)
            blame_put_hash(listing->text, key,
                           blame_hash(0, pixels, (size_t)layout.stride * layout.height));
        free(pixels);
    }
    if (has_several)
        blame_close(listing->text, '}');
}

static void put_texture(const struct listing *listing, const char *name, const struct input *input)
{
    struct blame_text *text = listing->text;
    blame_open(text, NULL, '{');
    blame_put_text(text, "uniform", name);
    blame_put_number(text, "set", input->variable->set);
    blame_put_number(text, "binding", input->variable->binding);
    if (input->site.plane) {
        plane_put(text, input->site.plane);
        if (input->view->format != input->site.plane->image.format)
            blame_put_text(text, "view_format", name_of_VkFormat(input->view->format));
    } else {
        blame_put_text(text, "object", "image");
        object_put(text, NULL);
    }
    put_sampler(listing, input);
    if (listing->checksums && input->site.plane)
        put_contents(listing, input);
    blame_close(text, '}');
}

enum section {
    UNIFORM_BLOCKS,
    STORAGE_BUFFERS,
    SAMPLERS,
    TEXTURES
};

static enum section section_of(const struct input *input)
{
    VkDescriptorType type = input->binding->type;
    if (descriptor_is_image(type))
        return input_is_image(input) ? TEXTURES : SAMPLERS;
    return descriptor_is_uniforms(type) ? UNIFORM_BLOCKS : STORAGE_BUFFERS;
}

static void put_section(const struct listing *listing, const char *key, enum section section)
{
    blame_open(listing->text, key, section == TEXTURES ? '[' : '{');
    for (size_t i = 0; i < listing->call->inputs.count; i++) {
        const struct input *input = &listing->call->inputs.items[i];
        if (section_of(input) != section)
            continue;
        char name[INPUT_NAME_SIZE];
        input_name(input, name);
        if (section == TEXTURES) {
            put_texture(listing, name, input);
        } else if (section == UNIFORM_BLOCKS) {
            put_block(listing, name, input);
        } else if (section == STORAGE_BUFFERS) {
            put_buffer(listing, name, input->descriptor.buffer);
        } else {
            blame_open(listing->text, name, '{');
            put_sampler(listing, input);
            blame_close(listing->text, '}');
        }
    }
    blame_close(listing->text, section == TEXTURES ? ']' : '}');
}

static void put_attribute(const struct listing *listing, VkFormat format, uint32_t binding,
                          uint32_t offset, uint32_t stride)
{
    const struct bound_buffer *bound =
        &listing->call->bound->vertices[binding % MAX_VERTEX_BUFFERS];
    blame_put_text(listing->text, "format", name_of_VkFormat(format));
    blame_put_number(listing->text, "offset", offset);
    blame_put_number(listing->text, "stride", bound->stride ? (double)bound->stride : stride);
    put_buffer(listing, "buffer",
               (VkDescriptorBufferInfo){bound->buffer, bound->offset, VK_WHOLE_SIZE});
}

// A pipeline and a command describe their vertices with members of the same names.
#define PUT_ATTRIBUTE(listing, input, wanted)                                    \
    for (uint32_t i = 0; i < (input)->vertexAttributeDescriptionCount; i++)      \
        for (uint32_t k = 0; k < (input)->vertexBindingDescriptionCount; k++)    \
            if ((input)->pVertexAttributeDescriptions[i].location == (wanted) && \
                (input)->pVertexAttributeDescriptions[i].binding ==              \
                    (input)->pVertexBindingDescriptions[k].binding)              \
    put_attribute(listing, (input)->pVertexAttributeDescriptions[i].format,      \
                  (input)->pVertexAttributeDescriptions[i].binding,              \
                  (input)->pVertexAttributeDescriptions[i].offset,               \
                  (input)->pVertexBindingDescriptions[k].stride)

static void put_vertices(const struct listing *listing, const struct pipeline *pipeline)
{
    const struct bindings *bound = listing->call->bound;
    const struct spirv *code = &pipeline->shaders[0].code;
    blame_open(listing->text, "attributes", '{');
    for (size_t index = 0; index < code->variable_count; index++) {
        const struct shader_variable *variable = &code->variables[index];
        if (variable->kind != VARIABLE_INPUT)
            continue;
        char numbered[24];
        snprintf(numbered, sizeof numbered, "location%u", variable->binding);
        blame_open(listing->text, *variable->name ? variable->name : numbered, '{');
        if (pipeline->info.pVertexInputState) {
            PUT_ATTRIBUTE(listing, pipeline->info.pVertexInputState, variable->binding);
        } else if (bound->vertex_input) {
            PUT_ATTRIBUTE(listing, bound->vertex_input, variable->binding);
        }
        blame_close(listing->text, '}');
    }
    blame_close(listing->text, '}');
    if (!strstr(command_kinds[listing->call->command->call].name, "Indexed"))
        return;
    blame_put_text(listing->text, "index_type", name_of_VkIndexType(bound->index_type));
    put_buffer(
        listing, "element_buffer",
        (VkDescriptorBufferInfo){bound->indices.buffer, bound->indices.offset, VK_WHOLE_SIZE});
}

void shader_state_put(struct blame_text *text, struct run *run, const struct call *call,
                      bool detailed)
{
    const struct listing listing = {text, run, call, detailed, detailed && blame_plan.comparing};
    const struct pipeline *pipeline = inputs_pipeline(call);
    if (call->uploaded)
        put_buffer(&listing, "buffer", (VkDescriptorBufferInfo){call->uploaded, 0, VK_WHOLE_SIZE});
    if (!pipeline)
        return;
    put_program(&listing, pipeline);
    put_constants(&listing, pipeline);
    put_section(&listing, "uniform_blocks", UNIFORM_BLOCKS);
    put_section(&listing, "storage_buffers", STORAGE_BUFFERS);
    put_section(&listing, "samplers", SAMPLERS);
    put_section(&listing, "textures", TEXTURES);
    if (call_is_draw(call))
        put_vertices(&listing, pipeline);
}
