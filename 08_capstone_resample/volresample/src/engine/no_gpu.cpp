#include "engine/engine.hpp"

namespace volresample {

std::unique_ptr<Engine> make_gpu_engine(int /*gpu*/) {
  throw Error("There is no usable GPU: this program was built without CUDA.");
}

}  // namespace volresample
