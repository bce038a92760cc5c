#pragma once

#include "backend/kit/launcher.h"
