#ifdef HAVE_STRLCPY
int copy = 1;
#endif
#ifdef HAVE_STRSCPY
int other = 1;
#endif
#if defined(__plan9) || defined(__plan9__)
int system_kind = 9;
#endif
