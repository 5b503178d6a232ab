// Shows the frame number as red and GLFW's time in hundredths as green. Takes "egl" or "glx".
#define GL_GLEXT_PROTOTYPES
#define GLFW_INCLUDE_GLEXT
#include <GLFW/glfw3.h>
#include <string.h>

#include "tests/clients/pattern.h"

int main(int count, char **words)
{
    if (count != 2 || !glfwInit())
        return 1;
    if (strcmp(words[1], "egl") == 0)
        glfwWindowHint(GLFW_CONTEXT_CREATION_API, GLFW_EGL_CONTEXT_API);
    GLFWwindow *window = glfwCreateWindow(33, 17, "glfw", NULL, NULL);
    if (!window)
        return 1;
    glfwMakeContextCurrent(window);
    glfwSetTime(0);
    for (int frame = 0; frame < 100; frame++) {
        glfwWaitEventsTimeout(0.001);
        glfwPollEvents();
        draw_pattern(17, frame, (int)(glfwGetTime() * 100 + 0.5));
        glfwSwapBuffers(window);
    }
    glfwTerminate();
    return 0;
}
