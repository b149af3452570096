#pragma once

/// Marks an inline function that kernels may call. A GPU build defines the qualifiers for the
/// sources it compiles for the device (see src/exec/CMakeLists.txt).
#ifndef FLUENCE_FUNCTION
#define FLUENCE_FUNCTION inline
#endif
