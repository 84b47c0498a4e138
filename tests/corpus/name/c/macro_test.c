#if defined(__MINGW32__)
#define SEPARATOR '\\'
#endif
#if defined(__MINGW32__)
#define HAS_FORK 0
#endif
#if defined(__MINGW32_) // expect: __MINGW32__
#define HAS_LINKS 0
#endif
