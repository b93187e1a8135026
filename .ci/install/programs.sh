# The harnesses' real programs, and `ip`, which brings up loopback in their network namespace.
if ! PATH=$PATH:/usr/sbin command -v ip >/dev/null; then
  apt-get update -qq
  DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends iproute2 >/dev/null
fi

# One release for each Antigravity SDK that the suite needs. It would install them on first use, too.
for release in 0.12.16 0.12.9 0.12.6 0.11.2; do tools/programs/install "$release" >/dev/null; done
