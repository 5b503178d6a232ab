// A listener on GLFW, which notes the same as the one on SDL.
#define GL_GLEXT_PROTOTYPES
#define GLFW_INCLUDE_GLEXT
#include <GLFW/glfw3.h>
#include <locale.h>

#include "tests/clients/listener/diary.h"

static void on_character(GLFWwindow *window, unsigned code)
{
    (void)window;
    note("text %lc", code);
}

static void on_key(GLFWwindow *window, int key, int scancode, int action, int modifiers)
{
    (void)window, (void)key, (void)scancode, (void)modifiers;
    if (action == GLFW_REPEAT)
        note("repeat");
}

static void on_button(GLFWwindow *window, int button, int action, int modifiers)
{
    (void)button, (void)modifiers;
    double x, y;
    glfwGetCursorPos(window, &x, &y);
    if (action == GLFW_PRESS)
        note("click %.0f,%.0f", x, y);
}

static void on_wheel(GLFWwindow *window, double across, double up)
{
    (void)window, (void)across;
    note("wheel %.0f", -up);
}

int main(void)
{
    setlocale(LC_CTYPE, "C.UTF-8");
    GLFWwindow *window = glfwInit() ? glfwCreateWindow(WIDTH, HEIGHT, "glfw", NULL, NULL) : NULL;
    if (!window)
        return 1;
    glfwMakeContextCurrent(window);
    glfwSetCharCallback(window, on_character);
    glfwSetKeyCallback(window, on_key);
    glfwSetMouseButtonCallback(window, on_button);
    glfwSetScrollCallback(window, on_wheel);
    for (;; frame++) {
        glfwPollEvents();
        if (glfwGetKey(window, GLFW_KEY_SPACE) == GLFW_PRESS)
            note("space is down");
        paint_diary(HEIGHT);
        glfwSwapBuffers(window);
    }
}
