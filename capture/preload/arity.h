// Parameter lists from lists of types. NAMES_n(&) gives the parameters' addresses.
#pragma once

// NOLINTBEGIN(bugprone-macro-parentheses)
#define PARAMETERS_0(none) void
#define PARAMETERS_1(t) t a1
#define PARAMETERS_2(t, ...) t a2, PARAMETERS_1(__VA_ARGS__)
#define PARAMETERS_3(t, ...) t a3, PARAMETERS_2(__VA_ARGS__)
#define PARAMETERS_4(t, ...) t a4, PARAMETERS_3(__VA_ARGS__)
#define PARAMETERS_5(t, ...) t a5, PARAMETERS_4(__VA_ARGS__)
#define PARAMETERS_6(t, ...) t a6, PARAMETERS_5(__VA_ARGS__)
#define PARAMETERS_7(t, ...) t a7, PARAMETERS_6(__VA_ARGS__)
#define PARAMETERS_8(t, ...) t a8, PARAMETERS_7(__VA_ARGS__)
#define PARAMETERS_9(t, ...) t a9, PARAMETERS_8(__VA_ARGS__)
#define PARAMETERS_10(t, ...) t a10, PARAMETERS_9(__VA_ARGS__)
#define PARAMETERS_11(t, ...) t a11, PARAMETERS_10(__VA_ARGS__)
#define PARAMETERS_12(t, ...) t a12, PARAMETERS_11(__VA_ARGS__)
#define PARAMETERS_13(t, ...) t a13, PARAMETERS_12(__VA_ARGS__)
#define PARAMETERS_14(t, ...) t a14, PARAMETERS_13(__VA_ARGS__)
#define PARAMETERS_15(t, ...) t a15, PARAMETERS_14(__VA_ARGS__)

#define NAMES_0(p)
#define NAMES_1(p) p a1
#define NAMES_2(p) p a2, NAMES_1(p)
#define NAMES_3(p) p a3, NAMES_2(p)
#define NAMES_4(p) p a4, NAMES_3(p)
#define NAMES_5(p) p a5, NAMES_4(p)
#define NAMES_6(p) p a6, NAMES_5(p)
#define NAMES_7(p) p a7, NAMES_6(p)
#define NAMES_8(p) p a8, NAMES_7(p)
#define NAMES_9(p) p a9, NAMES_8(p)
#define NAMES_10(p) p a10, NAMES_9(p)
#define NAMES_11(p) p a11, NAMES_10(p)
#define NAMES_12(p) p a12, NAMES_11(p)
#define NAMES_13(p) p a13, NAMES_12(p)
#define NAMES_14(p) p a14, NAMES_13(p)
#define NAMES_15(p) p a15, NAMES_14(p)
// NOLINTEND(bugprone-macro-parentheses)
