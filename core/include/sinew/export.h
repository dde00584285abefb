#ifndef SINEW_EXPORT_H
#define SINEW_EXPORT_H

/* The CMake targets and the pkg-config file define SINEW_SHARED for a shared build. */
#if defined(_WIN32) && defined(SINEW_SHARED) && defined(SINEW_BUILDING)
#define SINEW_API __declspec(dllexport)
#elif defined(_WIN32) && defined(SINEW_SHARED)
#define SINEW_API __declspec(dllimport)
#elif defined(SINEW_SHARED)
#define SINEW_API __attribute__((visibility("default")))
#else
#define SINEW_API
#endif

#endif
