#include "capture/vulkan/blame/play.h"

#include "capture/vulkan/blame/drawing.h"
#include "capture/vulkan/blame/frame.h"
#include "capture/vulkan/blame/inputs.h"
#include "capture/vulkan/blame/pieces.h"
#include "capture/vulkan/blame/transfers.h"

enum {
    MAX_NESTING = 16 // of secondary command buffers
};

// A bracket, such as a query, must end in the command buffer and the subpass that it began in.
struct player {
    struct run *run;
    const char *why_unplayed;
    int bracket_depth;
    const char *why_bracketed;
    // A bracket in a pass that is split is read around as a whole. One draw in it gets the blame.
    bool is_holding;
    struct call held;
    long calls_held;
};

static void update_blindness(struct player *player)
{
    struct run *run = player->run;
    run->why_blind = player->why_unplayed    ? player->why_unplayed
                     : player->bracket_depth ? player->why_bracketed
                     : run->pass.is_active   ? run->pass.why_whole
                                             : NULL;
}

// What belongs inside the render pass is recorded inside it.
static void replay(struct run *run, const struct command *command)
{
    enum command_role role = command_kinds[command->call].role;
    if (run->pass.is_active)
        piece_open(run, (struct piece){0});
    if (role != ROLE_OTHER)
        run_give_settings(run);
    run_replay(run, command);
}

static void hold_call(struct player *player, struct call *call)
{
    struct run *run = player->run;
    struct call *held = &player->held;
    replay(run, call->command);
    if (player->calls_held++ == 0)
        held->index = call->index;
    if (player->calls_held > 1 || !call_is_draw(call)) {
        call_end_unread(run, call, player->why_bracketed);
        return;
    }
    held->command = call->command;
    held->kind = call->kind;
    held->group = call->group;
    held->bound = arena_copy(&run->arena, &run->bound, sizeof run->bound);
    call_release(call);
}

static void play_call(struct player *player, struct call *call, const struct command *command,
                      const char *kind)
{
    struct run *run = player->run;
    call_number(run, call, command, kind);
    if (player->is_holding) {
        hold_call(player, call);
        return;
    }
    inputs_find(run, call, false);
    if (!run->why_blind)
        piece_close(run);
    call_begin(run, call);
    replay(run, command);
    if (!run->why_blind)
        piece_close(run);
    call_end(run, call);
}

// NULL unless the command begins a bracket.
static const char *bracket_begun(const struct command *command)
{
    switch (command->call) {
    case VULKAN_CmdBeginQuery:
    case VULKAN_CmdBeginQueryIndexedEXT:
        return "it is inside a query";
    case VULKAN_CmdBeginTransformFeedbackEXT:
        return "it is inside transform feedback";
    case VULKAN_CmdBeginConditionalRenderingEXT:
        return "it is inside conditional rendering";
    default:
        return NULL;
    }
}

static bool ends_bracket(const struct command *command)
{
    enum vulkan_call call = command->call;
    return call == VULKAN_CmdEndQuery || call == VULKAN_CmdEndQueryIndexedEXT ||
           call == VULKAN_CmdEndTransformFeedbackEXT ||
           call == VULKAN_CmdEndConditionalRenderingEXT;
}

static void begin_bracket(struct player *player, const char *why)
{
    struct run *run = player->run;
    if (run->pass.is_active && !run->why_blind) {
        piece_close(run);
        drawing_add_targets(run, &player->held);
        call_begin(run, &player->held);
        player->is_holding = true;
        player->calls_held = 0;
    }
    if (player->bracket_depth++ == 0)
        player->why_bracketed = why;
    update_blindness(player);
}

static void end_bracket(struct player *player)
{
    struct run *run = player->run;
    struct call *held = &player->held;
    player->bracket_depth--;
    update_blindness(player);
    if (player->bracket_depth > 0 || !player->is_holding)
        return;
    player->is_holding = false;
    piece_close(run);
    if (player->calls_held != 1 || !held->command) {
        call_end_unattributed(run, held, player->why_bracketed);
        return;
    }
    held->untried = player->why_bracketed;
    inputs_find(run, held, false);
    call_end(run, held);
}

void play_begin_label(struct run *run, const char *name)
{
    char *copy = blame_resize(NULL, strlen(name ? name : "") + 1, 1);
    *LIST_APPEND(run->labels) = strcpy(copy, name ? name : "");
}

// Gives false unless the command begins or ends a label. These are noted and not recorded, because
// Mesa 22 crashes on a label that ends in another command buffer than it began in.
static bool play_label(struct run *run, const struct command *command)
{
    size_t count = run->labels.count;
    WHEN (command, CmdBeginDebugUtilsLabelEXT, it)
        play_begin_label(run, it->pLabelInfo->pLabelName);
    WHEN (command, CmdDebugMarkerBeginEXT, it)
        play_begin_label(run, it->pMarkerInfo->pMarkerName);
    bool ends = command->call == VULKAN_CmdEndDebugUtilsLabelEXT ||
                command->call == VULKAN_CmdDebugMarkerEndEXT;
    if (ends && count > run->queue_label_count)
        free(run->labels.items[--run->labels.count]);
    return ends || run->labels.count != count;
}

// Both forms of barrier have members of these names.
#define NOTE_DISCARDS(list)                                                           \
    for (uint32_t i = 0; i < (list)->imageMemoryBarrierCount; i++)                    \
        if ((list)->pImageMemoryBarriers[i].oldLayout == VK_IMAGE_LAYOUT_UNDEFINED && \
            (list)->pImageMemoryBarriers[i].newLayout != VK_IMAGE_LAYOUT_UNDEFINED)   \
    planes_discard((list)->pImageMemoryBarriers[i].image,                             \
                   (list)->pImageMemoryBarriers[i].subresourceRange)

static void note_discards(const struct command *command)
{
    WHEN (command, CmdPipelineBarrier, it)
        NOTE_DISCARDS(it);
    WHEN (command, CmdWaitEvents, it)
        NOTE_DISCARDS(it);
    WHEN (command, CmdPipelineBarrier2, it)
        NOTE_DISCARDS(it->pDependencyInfo);
    WHEN (command, CmdWaitEvents2, it)
        for (uint32_t event = 0; event < it->eventCount; event++)
            NOTE_DISCARDS(&it->pDependencyInfos[event]);
}

// Gives false unless the command begins, advances or ends a render pass.
static bool play_pass_command(struct player *player, const struct command *command)
{
    struct run *run = player->run;
    const char *name = command_kinds[command->call].name;
    if (pass_start(run, command)) {
        run_forget_pass_settings(run);
        drawing_begin_pass(run, command);
    } else if (run->pass.is_active && strstr(name, "CmdNextSubpass")) {
        drawing_end_subpass(run, command, false);
    } else if (run->pass.is_active && strstr(name, "CmdEndRender")) {
        drawing_end_subpass(run, command, true);
    } else {
        return false;
    }
    update_blindness(player);
    return true;
}

// Gives false unless the command may write pixels.
static bool play_write(struct player *player, const struct command *command)
{
    struct run *run = player->run;
    enum command_role role = command_kinds[command->call].role;
    struct call call = {0};
    const char *kind = NULL;
    if (role == ROLE_DISPATCH || (role == ROLE_DRAW && run->pass.is_active)) {
        kind = role == ROLE_DRAW ? "draw" : "dispatch";
        call.bound = &run->bound;
        if (role == ROLE_DRAW)
            drawing_add_targets(run, &call);
    } else if (command->call == VULKAN_CmdClearAttachments && run->pass.is_active) {
        kind = "clear";
        drawing_add_clears(run, &call, command->arguments);
    } else if (!command->by_layer) {
        kind = transfers_describe(run, command, &call);
    }
    if (kind)
        play_call(player, &call, command, kind);
    return kind;
}

static void play_commands(struct player *player, const struct script *script, int depth);

static void play_command(struct player *player, const struct command *command, int depth)
{
    struct run *run = player->run;
    WHEN (command, CmdExecuteCommands, it) {
        for (uint32_t i = 0; i < it->commandBufferCount; i++)
            play_commands(player,
                          OBJECT_FIND(run->device, SCRIPT, (uintptr_t)it->pCommandBuffers[i]),
                          depth + 1);
        return;
    }
    if (command_kinds[command->call].role == ROLE_STATE) {
        run_add_setting(run, command);
        return;
    }
    if (play_label(run, command) || play_pass_command(player, command) ||
        play_write(player, command))
        return;
    if (bracket_begun(command))
        begin_bracket(player, bracket_begun(command));
    note_discards(command);
    WHEN (command, CmdCopyImageToBuffer, it)
        if (command->by_layer)
            frame_note_reading(run->device, it->srcImage, it->pRegions);
    replay(run, command);
    if (ends_bracket(command) && player->bracket_depth > 0)
        end_bracket(player);
}

static void play_commands(struct player *player, const struct script *script, int depth)
{
    if (!script || depth > MAX_NESTING)
        return;
    for (const struct command *command = script->first; command; command = command->next)
        play_command(player, command, depth);
}

void play_script(struct run *run, const struct script *script, const char *why_unplayed)
{
    struct player player = {.run = run, .why_unplayed = why_unplayed};
    run->only_looks = why_unplayed;
    update_blindness(&player);
    run_forget_settings(run);
    play_commands(&player, script, 0);
    call_release(&player.held); // if the program left a bracket open
}
