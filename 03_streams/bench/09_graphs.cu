#include "tests/relaxing.hpp"
#include "workbook/contest.hpp"
#include "workbook/streams.hpp"

namespace solution {
#include "03_streams/09_graphs.cu"
}

void wb::run_benchmark() {
  constexpr int kLaunches = 1000;
  const Input data(random_floats(255));
  const Work work = repeated(relaxing(data.data(), data.data(), data.size()), kLaunches);
  const Stream stream;
  cudaGraphExec_t yours = record_graph(work);
  cudaGraphExec_t graph = solution::record_graph(work);
  time_contest(
      {text(kLaunches, " tiny kernels in a chain"),
       2 * data.bytes(),
       [&] { data.restore(); },
       [&] { return compare("data", data.download(), expected_relaxed(data.host(), kLaunches)); },
       {{Role::naive, "one by one", [&] { work(stream.get()); }},
        {Role::yours, "yours", [&] { replay_graph(yours, 1, stream.get()); }},
        {Role::solution, "solution", [&] { solution::replay_graph(graph, 1, stream.get()); }}},
       "graph",
       "one by one"});
  CUDA_CHECK(cudaGraphExecDestroy(graph));
  CUDA_CHECK(cudaGraphExecDestroy(yours));
}
