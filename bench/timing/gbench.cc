#include "bench/timing/gbench.h"

#include <benchmark/benchmark.h>

#include <algorithm>
#include <exception>
#include <iterator>
#include <string>
#include <vector>

namespace {

// Each benchmark is named by its candidate's index, because interleaving reorders the reports.
class Collector : public benchmark::BenchmarkReporter {
  public:
    explicit Collector(gbench_candidate *const *candidates) : candidates_(candidates) {}

    bool ReportContext(const Context &) override { return true; }

    void ReportRuns(const std::vector<Run> &runs) override {
        for (const Run &run : runs) {
            gbench_candidate &candidate = *candidates_[std::stoul(run.run_name.function_name)];
            if (run.run_type == Run::RT_Iteration && candidate.sample_count < GBENCH_MAX_SAMPLES) {
                candidate.cpu_times[candidate.sample_count] = run.GetAdjustedCPUTime();
                candidate.real_times[candidate.sample_count++] = run.GetAdjustedRealTime();
            }
        }
    }

  private:
    gbench_candidate *const *candidates_;
};

// The last two flags override any BENCHMARK_ variables in the environment.
bool initialize() {
    static char arguments[][48] = {"quantkern", "--benchmark_enable_random_interleaving=true",
                                   "--benchmark_list_tests=false", "--benchmark_out="};
    char *argv[] = {arguments[0], arguments[1], arguments[2], arguments[3], nullptr};
    int argc = std::size(arguments);
    benchmark::Initialize(&argc, argv);
    return argc == 1;
}

void enter(const gbench_candidate &candidate, size_t index) {
    const auto body = [&candidate](benchmark::State &state) {
        candidate.repeat(candidate.context, candidate.warm_up_calls);
        while (state.KeepRunningBatch(state.max_iterations))
            candidate.repeat(candidate.context, state.max_iterations);
    };
#ifdef __clang_analyzer__ // it cannot see that the registry owns the benchmark, and reports a leak in the
                          // header
    (void)body, (void)index;
#else
    benchmark::RegisterBenchmark(std::to_string(index).c_str(), body)
        ->Iterations(candidate.calls)
        ->Repetitions(candidate.repetitions)
        ->ReportAggregatesOnly(false)
        ->Unit(benchmark::kNanosecond);
#endif
}

} // namespace

bool gbench_time(gbench_candidate *const *candidates, size_t count) try {
    static const bool initialized = initialize();
    bool any = false;
    for (size_t i = 0; i < count; i++) {
        if (candidates[i]->repetitions) {
            enter(*candidates[i], i);
            any = true;
        }
    }
    Collector collector(candidates);
    if (any)
        benchmark::RunSpecifiedBenchmarks(&collector, ".");
    benchmark::ClearRegisteredBenchmarks();
    return initialized &&
           std::all_of(candidates, candidates + count, [](auto *e) { return e->sample_count > 0; });
} catch (const std::exception &) {
    return false;
}

gbench_machine gbench_describe_machine(void) {
    const benchmark::CPUInfo &info = benchmark::CPUInfo::Get();
    gbench_machine machine = {};
    machine.cpus = info.num_cpus;
    machine.hertz = info.cycles_per_second;
    machine.frequency_scaling = info.scaling == benchmark::CPUInfo::ENABLED;
    for (const auto &cache : info.caches) {
        if (machine.cache_count < std::size(machine.caches))
            machine.caches[machine.cache_count++] = {cache.type.c_str(), cache.level, cache.size,
                                                     cache.num_sharing};
    }
    return machine;
}
