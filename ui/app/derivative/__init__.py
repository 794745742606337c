"""The derivative page: from secant to tangent, to steps, to partial derivatives, to the loss."""
