#include <ucontext.h>

#include <new>

#include "runtime/engine/fiber.hpp"

namespace cusim {

struct alignas(64) Fiber::Context {
  ucontext_t fiber;
  ucontext_t resumer;
};

Fiber::Fiber(void (*entry)(), char* stack, size_t stack_bytes)
    : stack_(stack), context_(new (stack + stack_bytes - sizeof(Context)) Context()) {
  getcontext(&context_->fiber);
  context_->fiber.uc_stack.ss_sp = stack;
  context_->fiber.uc_stack.ss_size = stack_bytes - sizeof(Context);
  makecontext(&context_->fiber, entry, 0);
}

void Fiber::resume() { swapcontext(&context_->resumer, &context_->fiber); }
void Fiber::suspend() { swapcontext(&context_->fiber, &context_->resumer); }

}  // namespace cusim
