// Turn a color picture grey. The check saves both pictures, so that you can look at them.
// The lesson is in README.md, and the contract in 01_fundamentals.hpp.
#include "01_fundamentals.hpp"

// TODO: write a kernel in which each thread converts one pixel.

void to_grayscale(const uint8_t* rgb, uint8_t* grey, int width, int height) {
  // TODO: launch it.
}
