"""MIRROR's metrics: each as the paper defines it, beside a control that shows its worth."""
