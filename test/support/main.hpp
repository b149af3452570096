#pragma once

namespace fluence::test {

/// Called once every test has run.
inline void (*after_tests)() = [] {};

}  // namespace fluence::test
