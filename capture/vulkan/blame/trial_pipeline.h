#pragma once

#include "capture/vulkan/blame/run.h"

// A copy of the pipeline for one step of a trial, in the run's render pass. Its scissor is dynamic.
VkPipeline trial_pipeline_make(struct run *run, const struct pipeline *pipeline,
                               enum trial_step step);
