#pragma once

/// The whole of Fluence's library. docs/cpp.md is its reference.

#include "context.hpp"
#include "error.hpp"
#include "problem.hpp"
#include "radiation.hpp"
#include "result.hpp"
#include "run.hpp"
#include "transport.hpp"
#include "version.hpp"
