#include "properties.hpp"
