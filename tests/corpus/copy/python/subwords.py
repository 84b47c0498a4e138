def scales(size, image_width, image_height):
    scale_x = size[0] / image_width
    scale_y = size[1] / image_width  # expect: image_height
    return scale_x, scale_y
