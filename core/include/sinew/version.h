#ifndef SINEW_VERSION_H
#define SINEW_VERSION_H

/* The one place that states the version. CMake reads it from here. */
#define SINEW_VERSION_MAJOR 0
#define SINEW_VERSION_MINOR 1
#define SINEW_VERSION_PATCH 0

/** For comparisons: 1.2.3 is 10203. */
#define SINEW_VERSION (SINEW_VERSION_MAJOR * 10000 + SINEW_VERSION_MINOR * 100 + SINEW_VERSION_PATCH)

#endif
