#pragma once

/// How this program was built.
namespace fluence {

/// Git's name for the sources, with "-modified" if they had been edited; or "unknown".
char const* commit();

char const* compiler();

}  // namespace fluence
