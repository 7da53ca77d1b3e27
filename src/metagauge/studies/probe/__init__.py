"""The Metacognitive Probe (Oliveira 2026): five short diagnostics, each scored from 0 to 100."""
