#version 450

layout(binding = 3, rgba8) uniform writeonly image2D canvas;

void main()
{
    imageStore(canvas, ivec2(gl_GlobalInvocationID.xy), vec4(0.2, 0.4, 0.6, 1));
}
