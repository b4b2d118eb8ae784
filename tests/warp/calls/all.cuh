#pragma once

#include "cub.cuh"
#include "groups.cuh"
#include "shuffles.cuh"
#include "votes.cuh"
