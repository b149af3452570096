#include "transport/solid/simple.hpp"
