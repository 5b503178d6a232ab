#version 450

layout(location = 0) in vec4 position; // window x and y, normalised depth, w
layout(location = 1) in vec4 tint_in;
layout(location = 0) out vec4 tint;

void main()
{
    gl_Position = vec4(position.xy / vec2(96, 64) - 1.0, position.z, 1) * position.w;
    tint = tint_in;
}
