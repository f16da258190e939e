#include <boost/context/fiber.hpp>

#include "runtime/engine/fiber.hpp"

namespace cusim {
namespace {

struct BorrowedStack {
  boost::context::stack_context stack;

  boost::context::stack_context allocate() const { return stack; }
  void deallocate(boost::context::stack_context& /*stack*/) const {}
};

}  // namespace

struct alignas(64) Fiber::Context {
  boost::context::fiber fiber;
  boost::context::fiber resumer;
};

Fiber::Fiber(void (*entry)(), char* stack, size_t stack_bytes)
    : stack_(stack), context_(new (stack + stack_bytes - sizeof(Context)) Context) {
  BorrowedStack borrowed;
  borrowed.stack.size = stack_bytes - sizeof(Context);
  borrowed.stack.sp = context_;
  context_->fiber = boost::context::fiber(
      std::allocator_arg, borrowed, [entry, context = context_](boost::context::fiber&& resumer) {
        context->resumer = std::move(resumer);
        entry();
        return std::move(context->resumer);
      });
}

void Fiber::resume() { context_->fiber = std::move(context_->fiber).resume(); }
void Fiber::suspend() { context_->resumer = std::move(context_->resumer).resume(); }

}  // namespace cusim
