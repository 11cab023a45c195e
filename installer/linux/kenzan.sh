#!/bin/sh
runtime=$(dirname "$(readlink -f "$0")")/runtime
exec "$runtime/bin/python3.14" -B -m main "$@"
