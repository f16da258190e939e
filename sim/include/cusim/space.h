/// @file
/// The kinds of memory that a kernel can reach.
#pragma once

namespace cusim {

enum class Space { global, managed, pinned, constant, shared };

}  // namespace cusim
