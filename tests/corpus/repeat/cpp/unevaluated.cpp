template <typename T>
concept Ranked = requires(T entry) {
    entry.rank == entry.rank;
    { entry < entry } -> std::same_as<bool>;
};

template <typename T>
auto gap(T point) noexcept(noexcept(point < point)) -> decltype(point - point);

template <typename T>
using Either = decltype(true ? T::low : T::low);

static_assert(Version{} == Version{});

bool read_pair(std::istream& in, int& skipped) {
    return in >> skipped && in >> skipped;
}

bool is_tie(const Score& home, const Score& away) {
    return home.goals == home.goals; // expect: away
}
